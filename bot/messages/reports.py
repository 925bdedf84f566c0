"""The words of a game's posts, in its thread and in the channels that follow it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.messages.answers import BUTTON_HINTS
from bot.messages.ballots import choice_lines, open_lines
from bot.messages.listings import clock_words, house_words, link
from bot.messages.text import MESSAGE_LIMIT, cut, joined, moment, plain, unescaped, verbatim
from engine.core.scene import Event
from engine.core.sides import Speaker, named, other, player
from engine.rulesets import rules_named
from engine.service.votes import VoteCount
from engine.store.games import Game
from engine.store.posts import Bulletin, Closing, Opening, OpenProposal, Prompt, Report
from render.dice_lines import dice_lines, left_to_the_picture
from render.words import score_in_words

STORY_ROOM = 700
SUMMARY_ROOM = 700

Names = tuple[str, str]


class Wording(NamedTuple):
    text: str
    overflow: str = ""  # the events in full, where the text had no room for them


def footer(game: Game, post: Report | Bulletin) -> str:
    """A post's last line. No two are alike, so a post in doubt can be looked for."""
    restored = f"Restore {post.restoration} · " if post.restoration else ""
    return f"-# {restored}Game {game.id} · post {post.number}"


def report_wording(
    game: Game, report: Report, open_ballot: int | None = None, count: VoteCount | None = None
) -> Wording:
    names = report.names
    before = list(_opening(game, report.opening, names)) if report.opening else []
    after = list(_closing(report.closing, names)) if report.closing else []
    missed: list[str] = []
    if (prompt := report.prompt) and not report.within_a_turn:
        missed = [] if prompt.paused else _missed(prompt, report.events, names)
        # The total comes after the post's own events, since it counts them too.
        after += (
            [plain(prompt.losses, names)] if (missed or prompt.replay) and prompt.losses else []
        )
        after += [f"🏁 {plain(prompt.score, names)}"] if prompt.score and not report.ballot else []
        after += ["", *_prompt(prompt, count, names)]
    if prompt and prompt.proposal and not prompt.paused:
        after.append(_proposal(prompt.proposal, report))
    if open_ballot:
        after.append(f"⚖️ The ballot is still open, and its votes stand: {link(game, open_ballot)}")
    # A ballot sets both stories side by side, so the event need not tell one of them first.
    events = [replace(event, story="") if report.ballot else event for event in report.events]
    return _fitted(missed, events, [*before, *after, footer(game, report)], names)


def bulletin_wording(game: Game, bulletin: Bulletin) -> Wording:
    west, east = bulletin.names
    where = f" · <#{game.thread}>" if game.thread else ""
    title = f"**{plain(game.title)}** · {plain(west)} v {plain(east)}{where}"
    summary = list(_summary(bulletin.summary, bulletin.names))
    summary += [plain(bulletin.losses, bulletin.names)] if bulletin.losses else []
    score = score_in_words(bulletin.events[-1].scene) if bulletin.news else ""
    foot = [*([f"🏁 {plain(score, bulletin.names)}"] if score else []), footer(game, bulletin)]
    events, after = bulletin.events, _stories(bulletin.stories, bulletin.names)
    if bulletin.ballot:
        events = tuple(replace(event, story="") for event in events)
        after = [f"⚖️ **The moderators are voting:** {link(game, bulletin.ballot)}"]
        after += choice_lines(bulletin.choices, bulletin.names)
    return _fitted([title, *summary], events, [*after, *foot], bulletin.names)


def event_lines(event: Event, names: Names) -> Iterator[str]:
    scene = event.scene
    outcome = f" · {plain(scene.outcome, names)}" if scene.outcome else ""
    yield f"**{plain(scene.headline, names)}**{outcome}"
    if event.story:
        yield f"> {verbatim(event.story)}"
    pictured = event.pictured and not event.previews
    yield from (plain(line, names) for line in dice_lines(scene.rolls, pictured=pictured))
    yield from (plain(detail, names) for detail in event.details)


def dice_only_pictured(post: Report | Bulletin) -> list[str]:
    """The dice that a post's text only tallies, for where its picture cannot be sent."""
    rolled = (event.scene.rolls for event in post.events if event.pictured)
    lines = (line for rolls in rolled if left_to_the_picture(rolls) for line in dice_lines(rolls))
    return [plain(line, post.names) for line in lines]


def _fitted(head: list[str], events: Sequence[Event], foot: list[str], names: Names) -> Wording:
    lines = [line for event in events for line in event_lines(event, names)]
    if len(whole := joined([*head, *lines, *foot])) <= MESSAGE_LIMIT:
        return Wording(whole)
    foot = ["… The attached file has all of it.", *foot]
    while lines and len(joined([*head, *lines, *foot])) > MESSAGE_LIMIT:
        lines.pop()
    text = cut(joined([*head, *lines, *foot[:-1]]), MESSAGE_LIMIT - len(foot[-1]) - 1)
    return Wording(f"{text}\n{foot[-1]}", unescaped(whole))


def _opening(game: Game, opening: Opening, names: Names) -> Iterator[str]:
    west, east = map(plain, names)
    yield f"**West:** {west} · **East:** {east}"
    yield f"**House rules:** {house_words(opening.house)}"
    yield f"**Clock:** {clock_words(opening.clock)}"
    for presumed in rules_named(game.terms.scenario.rules).presumed.values():
        yield f"**To save visits,** {presumed.notice}, unless you have defaults of your own."
    yield f"**Dice commitment** (SHA-256 of a secret shown at the end): `{opening.commitment}`"


def _closing(closing: Closing, names: Names) -> Iterator[str]:
    yield from (plain(line, names) for line in (*closing.losses, *closing.luck))
    yield from _stories(closing.stories, names)
    yield f"**Dice secret:** `{closing.secret}`"
    for first, secret in closing.renewals[-3:]:  # the record has them all
        yield f"**From order {first}:** `{secret}`"
    yield " ".join(f"<@{member}>" for member in closing.members) + " Thank you for the game."


def _missed(prompt: Prompt, told: Sequence[Event], names: Names) -> list[str]:
    """The summary since the player last acted, less the events that the post itself tells."""
    missed = list(prompt.summary)
    for event in reversed(told):
        if missed[-1:] == [event.scene.in_brief]:
            missed.pop()
    return ["Since you last acted:", *_summary(missed, names)] if missed else []


def _prompt(prompt: Prompt, count: VoteCount | None, names: Names) -> Iterator[str]:
    if prompt.paused:
        yield "⏸️ A moderator has paused the game, and its clocks."
        return
    if count:
        who = f"<@&{count.role}>" if count.role else "Moderators:"
        yield f"⚖️ {who} **{plain(prompt.question, names)}**"
        yield from (*choice_lines(prompt.answers, names), *open_lines(count))
        return
    # The one who is waited for is named by a mention, so that the post can ping them.
    mention = f"<@{prompt.member}>" if prompt.member else None
    waiting = named(verbatim(prompt.waiting_for), *(mention or plain(n) for n in names))
    deadline = f" Time runs out {moment(prompt.deadline)}." if prompt.deadline else ""
    yield f"⏳ **Waiting for {waiting}.**{deadline}"
    if prompt.member and prompt.question:
        yield plain(prompt.question, names)
        # A select explains its own choices. A button cannot.
        for answer in prompt.answers:
            if answer.note and (answer.usual or len(prompt.answers) <= 2):
                yield f"- {plain(answer.label, names)}: {plain(answer.note, names)}"
    if prompt.hint:
        yield f"💡 {plain(BUTTON_HINTS.get(prompt.hint, prompt.hint))}"


def _proposal(proposal: OpenProposal, report: Report) -> str:
    if report.proposes and proposal.member:
        return f"🤝 <@{proposal.member}>, do you agree? Play goes on meanwhile."
    words = f"{player(other(proposal.to))}'s proposal stands: {proposal.meaning}"
    return f"🤝 {cut(plain(words, report.names), 200)}"


def _stories(stories: Sequence[tuple[Speaker, str]], names: Names) -> list[str]:
    """As many as there is room for, and the more there are, the less of each."""
    shown = stories[-8:]
    tellers = {"west": names[0], "east": names[1], "moderators": "A moderator"}
    lines = [
        f"- {cut(plain(tellers[who]), 24)}: “{cut(verbatim(story), STORY_ROOM // len(shown))}”"
        for who, story in shown
    ]
    earlier = f" (and {len(stories) - len(shown)} earlier, in the record)" * (
        len(stories) > len(shown)
    )
    return [f"**The stories of this game**{earlier}", *lines] if lines else []


def _summary(lines: Sequence[str], names: Names) -> Iterator[str]:
    """The latest lines that there is room for."""
    kept: list[str] = []
    for line in reversed(lines):
        if sum(map(len, kept)) > SUMMARY_ROOM:
            kept.append(f"- … {len(lines) - len(kept)} earlier, in the thread")
            break
        kept.append(f"- {cut(plain(line, names), 160)}")
    return reversed(kept)
