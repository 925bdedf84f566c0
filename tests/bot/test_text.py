from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.messages.reports import report_wording
from bot.messages.text import BREAK, MESSAGE_LIMIT, pages, plain, unescaped
from engine.core.scene import Event
from engine.store.posts import Report
from tests.bot.harness import said
from tests.engine.squads import far_apart

NASTY = [
    "*",
    "_",
    "~",
    "`",
    "|",
    "#",
    ">",
    "-",
    "1.",
    "[",
    "](",
    ")",
    "<",
    "\\",
    " ",
    "a",
    "@",
    "://",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(NASTY), min_size=1, max_size=12).map("".join).map(str.strip))
def test_whatever_is_written_is_shown_as_written(written):
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(plain(written))
    shown = [part for token in tokens for part in token.children or [token]]
    assert {part.type for part in shown} <= {"text", "paragraph_open", "paragraph_close"}
    assert "".join(part.content for part in shown).replace(BREAK, "") == written
    assert unescaped(plain(written)) == written


def test_pages_break_between_lines_and_lose_none():
    lines = [f"{number} " + "x" * 300 for number in range(20)]
    paged = list(pages(lines))
    assert max(map(len, paged)) <= MESSAGE_LIMIT
    assert "\n".join(paged).split("\n") == lines


def test_a_post_that_is_too_long_keeps_its_end_and_attaches_the_rest():
    class Game:
        id = 7

    details = tuple(f"Detail {number} of a very long volley." for number in range(200))
    event = Event(scene=far_apart().events[-1].scene, details=details)
    text, overflow = report_wording(Game, Report(number=3, names=("A", "B"), events=(event,)))
    assert len(text) <= MESSAGE_LIMIT
    assert text.endswith("-# Game 7 · post 3")
    assert all(detail in overflow for detail in details)


async def test_a_list_or_a_story_does_not_swallow_the_lines_after_it(table):
    await table.dispute()
    standing = said(await table.tomas.slash(table.here, "standing"))
    await table.order(table.mara, "resign")
    for text in (*(post.content for post in table.posts), standing):
        tokens = MarkdownIt("commonmark").parse(text)
        assert not [each for each in tokens if each.level > 1 and "\n" in each.content]
