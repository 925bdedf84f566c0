"""The words of a ballot. Its last lines are rewritten as the vote goes on, and when it ends."""

from collections.abc import Iterator, Mapping, Sequence

from bot.messages.text import MESSAGE_LIMIT, cut, joined, moment, plain, verbatim
from engine.core.options import Option
from engine.service.clocks import exactly
from engine.service.votes import VoteCount
from engine.skirmish.critical_miss import Rule, Ruling

VOTES: dict[Ruling, str] = {"defender": "🛡️", "attacker": "⚔️", "roll": "🎲", "own": "🔨"}
STORY_ROOM = 360  # a whole story, unless it is mostly markup: the tally must always fit
ASKS = "React with one."  # the first release's ballots end with a line that begins so, too


def choice_lines(choices: Sequence[Option], names: tuple[str, str]) -> Iterator[str]:
    for choice in choices:
        assert isinstance(choice.order, Rule)
        usual = " (the usual result)" if choice.usual else ""
        label, note = plain(choice.label, names), cut(plain(choice.note, names), 160)
        yield f"{VOTES[choice.order.ruling]} **{cut(label, 100)}**{usual} · {note}"
        if choice.story:
            yield f"> {cut(verbatim(choice.story), STORY_ROOM)}"


def open_lines(count: VoteCount) -> list[str]:
    who = f"<@&{count.role}>" if count.role else "those with Manage Messages"
    closes = "Its time stands while the game does."
    if count.deadline:
        sooner = (
            f", {exactly(count.after_first)} after the first vote," if count.after_first else ""
        )
        closes = f"It closes at three votes for one choice{sooner} or {moment(count.deadline)}."
    return [
        f"{ASKS} Only {who} may vote, and not the two players.",
        _tally(count.votes),
        f"⏳ {closes}",
    ]


def closed_lines(votes: Mapping[Ruling, int], outcome: str, names: tuple[str, str]) -> list[str]:
    return [f"✅ **The vote is over.** {cut(plain(outcome, names), 300)}", _tally(votes)]


def rewritten(ballot: str, lines: Sequence[str], added: Sequence[str] = ()) -> str:
    """A ballot's text with new last lines, and a moderator's choice if it lacks that."""
    head, found, rest = ballot.rpartition(f"\n{ASKS}")
    if not found:  # it is closed already, or AutoMod took its words
        return ballot
    added = () if f"\n{VOTES['own']} **" in head else added
    tail = "\n" + joined([*added, *lines, rest.rpartition("\n")[2]])
    return cut(head, MESSAGE_LIMIT - len(tail)) + tail


def _tally(votes: Mapping[Ruling, int]) -> str:
    counted = (f"{emoji} {votes[ruling]}" for ruling, emoji in VOTES.items() if ruling in votes)
    return f"🗳️ **Votes:** {' · '.join(counted) or 'none'}"
