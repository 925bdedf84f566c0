"""Text as Discord takes it: escaped so that it stays text, and cut or paged to fit."""

import re
from collections.abc import Iterable

import discord
from discord.ext.commands import Paginator

from engine.core.sides import named, player

MESSAGE_LIMIT = 2000
BREAK = "\u200b"
AUTOMOD, TOO_LARGE, INVALID, UPLOADS_LIMITED = 200000, 40005, 50035, 400001
NO_UPLOADS = "-# Discord would not take the file. `/board text:True` gives the position in words."

MARKDOWN = re.compile(r"[\\*_~`\[\]<]|\|(?=\|)|(?<=\|)\||^\s*[#>+-]|(?<=^\d)\.|(?<=^\d\d)\.", re.M)
LINK_OR_PING = re.compile(r"@|:(?=//)|\.(?=(?:gg|com|gift|new|me)/)", re.I)
BLOCK_END = re.compile(r"^(([>-]) .*)\n(?!\2 |[ \n])", re.M)
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def plain(text: str, names: tuple[str, str] = ("West", "East")) -> str:
    """The engine's words, with the players' names filled in, as Discord will show them."""
    text = CONTROL.sub("", named(text, *names))
    text = MARKDOWN.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", text)
    return LINK_OR_PING.sub(lambda mark: mark[0] + BREAK, text)


def verbatim(text: str) -> str:
    """As `plain`, but keeps even what looks like the engine's stand-in for a player's name."""
    return plain(text, (player("west"), player("east")))


def joined(lines: Iterable[str]) -> str:
    """Join lines. A list or a quotation ends with an empty one, or Markdown takes in the next."""
    return BLOCK_END.sub(r"\1\n\n", "\n".join(lines))


def unescaped(text: str) -> str:
    """Undo `plain` and bold type, for a file, where nothing is markdown."""
    return re.sub(r"\\(.)|\*\*", lambda mark: mark[1] or "", text).replace(BREAK, "")


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def moment(when: float) -> str:
    """A time that Discord shows as `in 2 days`, and keeps up to date."""
    return f"<t:{round(when)}:R>"


def pages(lines: Iterable[str]) -> list[str]:
    """The lines, in as few messages as they fit."""
    book = Paginator(prefix=None, suffix=None, max_size=MESSAGE_LIMIT)
    for line in joined(lines).split("\n"):
        book.add_line(cut(line, MESSAGE_LIMIT - 2))  # it keeps room for two line breaks
    return [page for page in book.pages if page.strip()]


def refuses_content(error: discord.HTTPException) -> bool:
    """Whether it is the words or the files that Discord objects to, so that others might pass."""
    return error.code in (AUTOMOD, TOO_LARGE, INVALID, UPLOADS_LIMITED) or error.status == 413
