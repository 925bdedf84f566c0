"""Removes what is stored about a member, and leaves their games readable."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import undefer

from engine.core.options import Option
from engine.core.orders import Finish
from engine.core.scene import Event
from engine.core.sides import SIDES, Side, Speaker, with_side
from engine.formats import saving
from engine.service import challenges, leagues, votes
from engine.service.match import Match
from engine.store import outbox
from engine.store.posts import Bulletin, LeagueNews, Post, Prompt, Report, Whisper
from engine.store.tables import (
    DraftRow,
    EntryRow,
    GameRow,
    LibraryRow,
    MemberRow,
    NameRow,
    PostRow,
    SeatRow,
    SnapshotRow,
)
from engine.store.transaction import Transaction

ERASED = "Somebody"
NOBODY = 0  # owns a file that only those who manage its server can delete
TOLD_WITH_NAMES = ("notice", "board", "result")  # the rules' own events name no person
WITH_A_STORY = re.compile(r"([^\"']*)(.*)", re.S)  # in an order's text, only a story is quoted


class Erased(NamedTuple):
    games: int
    closed: int  # of those
    files: int
    defaults: bool
    leagues: int
    drafts: int


def erase(tx: Transaction, member: int) -> Erased:
    names: defaultdict[int, set[str]] = defaultdict(set)
    seats = select(SeatRow.game, SeatRow.name).filter_by(member=member, computer=None)
    for query in (seats, select(NameRow.game, NameRow.name).filter_by(member=member)):
        for game, name in tx.session.execute(query):
            names[game].add(name)
    unfinished = select(func.count()).where(GameRow.status.in_(["open", "live"]))
    closed = tx.session.scalar(
        unfinished.where(GameRow.id.in_(seats.with_only_columns(SeatRow.game)))
    )
    entered = leagues.forget(tx, member, ERASED)  # first, so that their opponents get walkovers
    _clean_league_news(tx, member)
    for game in sorted(names):
        row = tx.lock(game)
        _unseat(tx, row, member)
        Eraser(member, names[game]).clean(tx, row)
    votes.forget(tx, member)
    tx.session.execute(delete(NameRow).filter_by(member=member))
    owned = update(LibraryRow).filter_by(owner=member).values(owner=NOBODY)
    kept = delete(MemberRow).filter_by(id=member).returning(MemberRow.id)
    files = tx.session.scalars(owned.returning(LibraryRow.key)).all()
    drafts = tx.session.scalars(
        delete(DraftRow).filter_by(owner=member).returning(DraftRow.id)
    ).all()
    defaults = tx.session.scalar(kept) is not None
    return Erased(len(names), closed or 0, len(files), defaults, entered, len(drafts))


def _clean_league_news(tx: Transaction, member: int) -> None:
    for waiting in tx.session.scalars(select(PostRow).filter_by(game=None)).all():
        if isinstance(post := outbox.post_in(waiting), LeagueNews):
            named = tuple((None, ERASED) if who[0] == member else who for who in post.named)
            waiting.body = saving.dump(replace(post, named=named))


def _unseat(tx: Transaction, row: GameRow, member: int) -> None:
    seat = next((each for each in row.seats if each.member == member and not each.computer), None)
    if seat is None:
        return
    seat.member, seat.name, seat.notes, row.rated = None, ERASED, [], False
    if row.status == "open":
        challenges.close(tx, row, "withdrawn")
    elif row.status == "live":
        match = Match(tx, row, f"erasure:{row.id}")
        match.give("moderators", [Finish("draw", "A player has left Warpost.")])
        match.save()


class Eraser:
    """Looks only where a person's name can be, since a name may also be an ordinary word."""

    def __init__(self, member: int, names: Iterable[str]) -> None:
        self._member, self._names = member, sorted(names, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<![\w{{])(?:{'|'.join(map(re.escape, self._names))})(?!\w)")

    def clean(self, tx: Transaction, row: GameRow) -> None:
        for seat in row.seats:
            seat.notes = list(self._lines(seat.notes))
        if row.state and (state := saving.load_state(row.state)).result:
            result = replace(state.result, reason=self._text(state.result.reason))
            row.state = saving.dump(replace(state, result=result))
        if row.state:
            row.state = self._state(row.state)
        for snapshot in tx.session.scalars(select(SnapshotRow).filter_by(game=row.id)).all():
            snapshot.state = self._state(snapshot.state)
        journal = select(EntryRow).filter_by(game=row.id).options(undefer(EntryRow.events))
        for entry in tx.session.scalars(journal).all():
            self._clean_entry(entry)
        for waiting in tx.session.scalars(select(PostRow).filter_by(game=row.id)).all():
            if post := self._post(outbox.post_in(waiting), row):
                waiting.body = saving.dump(post)
            else:
                tx.session.delete(waiting)

    def _clean_entry(self, entry: EntryRow) -> None:
        if told := WITH_A_STORY.match(entry.text):
            entry.text = told[1] + self._text(told[2])
        if entry.speaker == "moderators":
            entry.summary = list(self._lines(entry.summary))
        entry.events = saving.dump(tuple(map(self._event, saving.load_events(entry.events))))

    def _state(self, saved: bytes) -> bytes:
        """A story may wait in a decision or in a queue, and each rule set has its own of those."""

        def cleaned(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {name: cleaned(each, name) for name, each in value.items()}
            if isinstance(value, list):
                return list(map(cleaned, value))
            return self._text(value) if key == "story" else value

        return saving.dump(cleaned(saving.load(saved, dict)))

    def _player(self, name: str, side: Side, row: GameRow) -> str:
        """A namesake who still has the seat keeps their name."""
        gone = (each for each in self._names if each != row.seat(side).name)
        return ERASED if any(name in (each, with_side(each, side)) for each in gone) else name

    def _post(self, post: Post, row: GameRow) -> Post | None:
        if isinstance(post, Whisper):
            text = self._text(post.text)
            return None if post.member == self._member else replace(post, text=text)
        if isinstance(post, Report | Bulletin):
            names = tuple(
                self._player(name, side, row) for name, side in zip(post.names, SIDES, strict=True)
            )
            post = replace(post, names=names, events=tuple(map(self._event, post.events)))
        if isinstance(post, Bulletin):
            summary, stories = self._lines(post.summary), self._stories(post.stories)
            return replace(
                post, summary=summary, stories=stories, choices=self._answers(post.choices)
            )
        if isinstance(post, Report) and post.closing:
            others = tuple(each for each in post.closing.members if each != self._member)
            return replace(
                post,
                closing=replace(
                    post.closing, members=others, stories=self._stories(post.closing.stories)
                ),
            )
        if isinstance(post, Report) and post.prompt:
            return replace(post, prompt=self._prompt(post.prompt))
        return post

    def _stories(self, told: Iterable[tuple[Speaker, str]]) -> tuple[tuple[Speaker, str], ...]:
        return tuple((teller, self._text(story)) for teller, story in told)

    def _answers(self, answers: Iterable[Option]) -> tuple[Option, ...]:
        return tuple(replace(each, story=self._text(each.story)) for each in answers)

    def _prompt(self, prompt: Prompt) -> Prompt:
        if prompt.proposal and prompt.proposal.member == self._member:
            prompt = replace(prompt, proposal=replace(prompt.proposal, member=None))
        return replace(
            prompt,
            member=None if prompt.member == self._member else prompt.member,
            summary=self._lines(prompt.summary),
            answers=self._answers(prompt.answers),
        )

    def _event(self, event: Event) -> Event:
        if (scene := event.scene).kind in TOLD_WITH_NAMES:
            headline, outcome = self._lines([scene.headline, scene.outcome])
            event = replace(event, scene=replace(scene, headline=headline, outcome=outcome))
        return replace(event, story=self._text(event.story))

    def _lines(self, lines: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._text, lines))

    def _text(self, text: str) -> str:
        return self._pattern.sub(ERASED, text)
