"""A simulated thread as a web page, with its pictures beside it."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

import discord
import simcord
from markdown_it import MarkdownIt

from bot.demo.club import Club
from engine.service.clocks import in_words

STYLE = """
body { background: #313338; color: #dbdee1; font: 16px/1.4 system-ui, sans-serif;
       max-width: 560px; margin: auto; padding: 12px; overflow-wrap: anywhere }
article { border-top: 1px solid #3f4147; padding: 10px 0 }
p, ul { margin: 4px 0 } strong { color: #f2f3f5 } small { color: #949ba4 }
blockquote { border-left: 4px solid #4e5058; margin: 4px 0; padding-left: 10px }
code { background: #2b2d31; font-size: 13px }
img { display: block; width: 100%; max-width: 400px; border-radius: 8px; margin: 6px 0 }
span { display: inline-block; background: #4e5058; border-radius: 6px; padding: 4px 12px;
       margin: 2px 4px 2px 0; font-size: 14px }
"""
MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    ["emphasis", "backticks", "blockquote", "list", "escape", "newline"]
)


def write_page(club: Club, thread: simcord.ChannelHandle, folder: Path) -> Path:
    title = escape(thread.name or "")
    posts = [each for each in thread.history() if each.type is discord.MessageType.default]
    articles = (
        f"<article>{''.join(_parts(club, message, number, folder))}</article>"
        for number, message in enumerate(posts, 1)
    )
    page = folder / "index.html"
    page.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style><h2>{title}</h2>\n" + "\n".join(articles),
        encoding="utf-8",
    )
    return page


def _parts(club: Club, message: discord.Message, number: int, folder: Path) -> Iterator[str]:
    text, _, footer = _readable(club, message.content).rpartition("\n-# ")
    yield MARKDOWN.render(text)
    for attachment in message.attachments:
        name = f"{number:03}-{attachment.filename}"
        (folder / name).write_bytes(club.env.backend.cdn.get(attachment.url) or b"")
        alt = escape(attachment.description or "")
        shown = f'<img src="{name}" alt="{alt}" loading="lazy">' if name.endswith(".png") else name
        yield f'<a href="{name}">{shown}</a>'
    for row in message.components:
        for control in getattr(row, "children", ()):
            label = getattr(control, "label", None) or f"{control.placeholder} ▾"
            yield f"<span>{escape(label)}</span>"
    for reaction in message.reactions:
        yield f"<span>{escape(str(reaction.emoji))} {reaction.count}</span>"
    yield f"<br><small>{escape(footer)}</small>"


def _readable(club: Club, text: str) -> str:
    """Mentions and times, as a Discord client would show them."""
    for each in (club.mara, club.tomas, club.moderators):
        text = text.replace(each.mention, f"**@{each.name}**")

    def relative(time: re.Match[str]) -> str:
        return f"in {in_words(int(time[1]) - club.clock.now)}"

    return re.sub(r"<t:(\d+):R>", relative, text)
