"""Keeps a game's orders and events, and the states that it can go back to. Makes its record."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select, update

from engine.core.dice import commitment
from engine.core.orders import Draw, End
from engine.core.recap import losses_between, losses_in_words
from engine.core.scene import Event, Scene
from engine.core.sides import Side, Speaker
from engine.core.state import State
from engine.formats import saving
from engine.formats.records import Entry, Record, Renewal, SavedRecord
from engine.runner import Step
from engine.store.games import Game
from engine.store.tables import EntryRow, GameRow, SnapshotRow
from engine.store.transaction import Transaction

UNDOS_A_TURN = 3
# These are said in passing, or said again by the event that follows them.
NOT_WORTH_SUMMING_UP = {"start", "turn", "declare", "critical-miss", "suggestion", "dispute"}
NOT_WORTH_SUMMING_UP |= {"proposal", "roll"}
NEW_ENTRY, NEW_SNAPSHOT = insert(EntryRow), insert(SnapshotRow)
FOR_UNDO = (SnapshotRow.game == bindparam("of_game"), SnapshotRow.moment == "before")
NEWEST = select(SnapshotRow.number).where(*FOR_UNDO).order_by(SnapshotRow.number.desc())
FORBID_UNDO = delete(SnapshotRow).where(*FOR_UNDO)
MAKE_ROOM = FORBID_UNDO.where(SnapshotRow.number.not_in(NEWEST.limit(UNDOS_A_TURN - 1)))
# A snapshot whose moment is a side is from before an order that its player gave.
OF_A_SIDE = (SnapshotRow.game == bindparam("of_game"), SnapshotRow.moment == bindparam("side"))
LATEST = select(SnapshotRow.number).where(*OF_A_SIDE).order_by(SnapshotRow.number.desc())
THIN_OUT = delete(SnapshotRow).where(
    *OF_A_SIDE, SnapshotRow.number.not_in(LATEST.limit(UNDOS_A_TURN + 1))
)
TURN_STARTS = (
    select(SnapshotRow.turn, SnapshotRow.number)
    .where(SnapshotRow.game == bindparam("game"), SnapshotRow.moment == "after")
    .order_by(SnapshotRow.number)
)
STANDING = (EntryRow.game == bindparam("game"), ~EntryRow.undone)
UP_TO = select(EntryRow.summary).where(*STANDING, EntryRow.number <= bindparam("up_to"))
SUMMARIES = UP_TO.where(EntryRow.number > bindparam("after")).order_by(EntryRow.number)
EVENTS = SUMMARIES.with_only_columns(EntryRow.events)
LAST_EVENTS = UP_TO.with_only_columns(EntryRow.events).order_by(EntryRow.number.desc()).limit(1)


def turn_key(state: State) -> str:
    return f"{state.turn} {state.side}"


def write(
    tx: Transaction,
    game: GameRow,
    cause: str,
    *,
    number: int,
    speaker: Speaker,
    text: str,
    events: Sequence[Event],
    drawn: Sequence[tuple[int, int]] = (),
    is_order: bool = False,
) -> None:
    scenes = [event.scene for event in events if event.scene.kind not in NOT_WORTH_SUMMING_UP]
    tx.run(
        NEW_ENTRY,
        game=game.id,
        number=number,
        speaker=speaker,
        text=text,
        is_order=is_order,
        cause=cause,
        time=tx.now,
        dice=[list(die) for die in drawn],
        summary=[scene.in_brief for scene in scenes],
        events=saving.dump(tuple(events)),
    )


def write_steps(tx: Transaction, game: GameRow, cause: str, steps: Sequence[Step]) -> None:
    for step in steps:
        write(
            tx,
            game,
            cause,
            number=step.after.number,
            speaker=step.speaker,
            text=str(step.order),
            events=step.events,
            drawn=step.drawn,
            is_order=not step.order.aside,
        )
        if turn_key(step.before) != turn_key(step.after):
            mark_turn(tx, game, step.after)
    if orders := [step for step in steps if not step.order.aside]:
        _keep_for_undo(tx, game, orders)
        _keep_for_takebacks(tx, game, orders)


def mark_turn(tx: Transaction, game: GameRow, state: State) -> None:
    """Keep the state in which a turn begins, for a moderator to rewind to."""
    _snapshot(tx, game, "after", state.number, state)


def turn_starts(tx: Transaction, game: int) -> dict[str, SnapshotRow]:
    query = select(SnapshotRow).filter_by(game=game, moment="after").order_by(SnapshotRow.number)
    return {row.turn: row for row in tx.session.scalars(query)}


def turn_numbers(tx: Transaction, game: int) -> dict[str, int]:
    """The number of the entry in which each turn began, by the turn's key, in order."""
    return {row.turn: row.number for row in tx.run(TURN_STARTS, game=game)}


def last_order(tx: Transaction, game: GameRow) -> tuple[EntryRow, State | None] | None:
    """The latest order that stands, with the state before it if it can be taken back."""
    standing = select(EntryRow).filter_by(game=game.id, is_order=True, undone=False)
    if not (entry := tx.session.scalar(standing.order_by(EntryRow.number.desc()).limit(1))):
        return None
    before = tx.session.get(SnapshotRow, (game.id, "before", entry.number))
    return entry, saving.load_state(before.state) if before else None


def last_order_of(tx: Transaction, game: GameRow, side: Side) -> tuple[EntryRow, State] | None:
    """The latest order that a player gave themselves, and the state before it, if that is kept."""
    if (number := tx.run(LATEST.limit(1), of_game=game.id, side=side).scalar()) is None:
        return None
    before = tx.session.get_one(SnapshotRow, (game.id, side, number))
    return tx.session.get_one(EntryRow, (game.id, number)), saving.load_state(before.state)


def stories(tx: Transaction, game: GameRow) -> list[tuple[Speaker, str]]:
    """Those of the orders that stand, with who told each. A proposal's counts if it was agreed."""
    told = EntryRow.text.contains('"') | EntryRow.text.contains("'") | (EntryRow.text == "agree")
    query = select(EntryRow.speaker, EntryRow.text, EntryRow.events).filter_by(
        game=game.id, undone=False
    )
    query = query.where(told | EntryRow.text.startswith("propose")).order_by(EntryRow.number)
    found: list[tuple[Speaker, str]] = []
    proposed: list[tuple[Speaker, str]] = []
    for speaker, text, saved in tx.session.execute(query):
        its_own = [(speaker, each.story) for each in saving.load_events(saved) if each.story]
        if text.startswith("propose"):
            proposed = its_own
        elif not text.startswith("roll"):
            found += proposed if text == "agree" else its_own
    return found


def strike_out(tx: Transaction, game: GameRow, first: int) -> None:
    """Mark the orders from this number on as undone. They stay in the record."""
    later = (EntryRow.game == game.id, EntryRow.number >= first, EntryRow.is_order)
    tx.session.execute(update(EntryRow).where(*later).values(undone=True))
    tx.session.execute(
        delete(SnapshotRow).where(SnapshotRow.game == game.id, SnapshotRow.number >= first)
    )


def forbid_undo(tx: Transaction, game: GameRow) -> None:
    """And any take-back."""
    kept = delete(SnapshotRow).filter_by(game=game.id).where(SnapshotRow.moment != "after")
    tx.session.execute(kept)


def forget_snapshots(tx: Transaction, game: GameRow) -> None:
    tx.session.execute(delete(SnapshotRow).filter_by(game=game.id))


def summary(tx: Transaction, game: GameRow, after: int, up_to: int) -> list[str]:
    """What happened after one entry and up to another, a line for each event."""
    summaries = tx.run(SUMMARIES, game=game.id, after=after, up_to=up_to).scalars()
    return [line for lines in summaries for line in lines]


def losses(tx: Transaction, game: GameRow, after: int, up_to: int) -> str:
    """What each unit lost between the same two entries, in words, if any lost a model."""
    was, now = (scene_at(tx, game, number) for number in (after, up_to))
    return losses_in_words(losses_between(was, now)) if was and now else ""


def saved_events(tx: Transaction, game: int, first: int, last: int) -> list[bytes]:
    """The events of the entries that stand, from one number to another, as they were stored."""
    return list(tx.run(EVENTS, game=game, after=first - 1, up_to=last).scalars())


def scene_at(tx: Transaction, game: GameRow, number: int) -> Scene | None:
    """The position once the entry with that number was made."""
    saved = tx.run(LAST_EVENTS, game=game.id, up_to=number).scalar()
    events = saving.load_events(saved) if saved else ()
    return events[-1].scene if events else None


def _keep_for_undo(tx: Transaction, game: GameRow, steps: Sequence[Step]) -> None:
    undoable: list[Step] = []
    for step in steps:
        final = step.drawn or step.by_default or step.order.irrevocable
        undoable = [] if final else [*undoable, step]
    # If none of these is final, the orders before them may still be undone after them.
    tx.run(MAKE_ROOM if len(undoable) == len(steps) else FORBID_UNDO, of_game=game.id)
    for step in undoable[-UNDOS_A_TURN:]:
        _snapshot(tx, game, "before", step.after.number, step.before)


def _keep_for_takebacks(tx: Transaction, game: GameRow, steps: Sequence[Step]) -> None:
    """Enough are kept for one to be left after a turn's undos. They are thinned once a turn."""
    given = [step for step in steps if not step.unasked and step.order != Draw()]
    for seat in game.seats:
        own = [] if seat.computer else [step for step in given if step.speaker == seat.side]
        for step in own[-UNDOS_A_TURN - 1 :]:
            _snapshot(tx, game, seat.side, step.after.number, step.before)
        if len(own) > UNDOS_A_TURN + 1 or any(step.order == End() for step in own):
            tx.run(THIN_OUT, of_game=game.id, side=seat.side)


def _snapshot(tx: Transaction, game: GameRow, moment: str, number: int, state: State) -> None:
    turn, saved = turn_key(state), saving.dump_state(state)
    tx.run(NEW_SNAPSHOT, game=game.id, moment=moment, number=number, turn=turn, state=saved)


def record_of(tx: Transaction, number: int) -> Record:
    return saved_record(tx, number).load()


def saved_record(tx: Transaction, number: int) -> SavedRecord:
    """Of a running game, this leaves out the secret and what caused each order."""
    row = tx.session.get_one(GameRow, number)
    game, over = Game.of(row), row.status == "over"
    query = select(EntryRow.__table__).where(EntryRow.game == number).order_by(EntryRow.number)
    rows = tx.session.execute(query).all()
    entries = (
        Entry(
            number=entry.number,
            speaker=entry.speaker,
            order=entry.text,
            undone=entry.undone,
            cause=entry.cause if over else None,
            dice=tuple((sides, face) for sides, face in entry.dice),
        )
        for entry in rows
    )
    record = Record(
        game=number,
        scenario=game.title,
        house=game.state.scenario.house,
        west=game.names[0],
        east=game.names[1],
        winner=game.winner,
        commitment=commitment(row.secret),
        secret=row.secret if over else None,
        entries=tuple(entries),
        renewals=tuple(
            Renewal(first=first, commitment=commitment(secret), secret=secret if over else None)
            for first, secret in row.renewals
        ),
    )
    return SavedRecord(record, [entry.events for entry in rows])
