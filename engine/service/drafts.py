"""Keeps the armies that members are building. A draft is its owner's alone."""

from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from engine.content.importing import bars_to
from engine.core.army import Army
from engine.formats import saving
from engine.service import library
from engine.store.tables import DraftRow, LibraryRow
from engine.store.transaction import Caller, Denied, Transaction

DRAFTS_OF_A_MEMBER = 10  # in one server


class ArmyDraft(NamedTuple):
    id: int
    version: int  # which goes up with each change
    army: Army
    saved: Army | None  # as the server's library had it, if it is there as its owner's
    can_undo: bool

    @classmethod
    def of(cls, row: DraftRow) -> "ArmyDraft":
        saved = saving.load(row.saved, Army) if row.saved else None
        return cls(row.id, row.version, saving.load(row.body, Army), saved, bool(row.previous))

    @property
    def has_changes(self) -> bool:
        """Whether anything would be lost with it."""
        return self.version > 0 and self.army != self.saved


class Outdated(Denied):
    def __init__(self) -> None:
        super().__init__("The draft had changed, so that was not done. This is how it stands.")


def drafts_of(tx: Transaction, caller: Caller) -> list[ArmyDraft]:
    """The latest first."""
    own = select(DraftRow).filter_by(server=caller.server, owner=caller.member)
    rows = tx.session.scalars(own.order_by(DraftRow.touched.desc(), DraftRow.id.desc()))
    return [ArmyDraft.of(row) for row in rows]


def draft(tx: Transaction, caller: Caller, number: int) -> ArmyDraft:
    return ArmyDraft.of(_own(tx.session.get(DraftRow, number), caller))


def own_armies(tx: Transaction, caller: Caller, rules: str) -> list[Army]:
    kept = select(LibraryRow.body).filter_by(server=caller.server, shelf="army", rules=rules)
    bodies = tx.session.scalars(kept.filter_by(owner=caller.member).order_by(LibraryRow.key))
    return [saving.load(body, Army) for body in bodies]


def start_empty(tx: Transaction, caller: Caller, rules: str) -> ArmyDraft:
    name = _free_name(tx, caller, f"New {rules} army")
    return _start(tx, caller, Army(name=name, rules=rules, unit=()))


def start_from(tx: Transaction, caller: Caller, name: str) -> ArmyDraft:
    """A copy of any army in the server, under a name of its own."""
    army = library.army(tx, caller.server, name)
    return _start(tx, caller, replace(army, name=_free_name(tx, caller, army.name)))


def edit(tx: Transaction, caller: Caller, name: str) -> ArmyDraft:
    """The member's draft of that name, or else a new one: of their own army, or of a copy."""
    key = library.key_of(name)
    for each in drafts_of(tx, caller):
        names = {library.key_of(army.name) for army in (each.army, each.saved) if army}
        if key in names and (each.has_changes or each.army == _kept(tx, caller, name)):
            return each
    if army := _kept(tx, caller, name):
        return _start(tx, caller, army, saved=True)
    return start_from(tx, caller, name)


def revise(tx: Transaction, caller: Caller, seen: ArmyDraft, army: Army) -> ArmyDraft:
    row = _lock(tx, caller, seen)
    if army != seen.army:
        row.previous, row.body, row.version = row.body, saving.dump(army), row.version + 1
    return ArmyDraft.of(row)


def undo(tx: Transaction, caller: Caller, seen: ArmyDraft) -> ArmyDraft:
    row = _lock(tx, caller, seen)
    if row.previous:
        row.body, row.version = row.previous, row.version + 1
        row.previous = None
    return ArmyDraft.of(row)


def save(tx: Transaction, caller: Caller, seen: ArmyDraft) -> ArmyDraft:
    """Put it in the library, in place of what it was there.

    It replaces nothing else: not a namesake, nor a version that was imported meanwhile.
    """
    row = _lock(tx, caller, seen, once=False)  # the library rejects a repeat
    _, _, army, saved, _ = ArmyDraft.of(row)
    if not army.unit:
        raise Denied("An army needs at least one unit before it is saved.")
    bars_to(army, library.own_scenarios(tx, caller.server))
    if saved and saved == _kept(tx, caller, saved.name):
        key = (caller.server, "army", library.key_of(saved.name))
        tx.session.delete(tx.session.get_one(LibraryRow, key))
        tx.session.flush()
    army = replace(army, name=library.free_name(army.name, _keys_kept(tx, caller)))
    library.keep(tx, caller, army)
    row.body = row.saved = saving.dump(army)
    return ArmyDraft.of(row)


def discard(tx: Transaction, caller: Caller, seen: ArmyDraft) -> None:
    tx.session.delete(_lock(tx, caller, seen))


def _start(tx: Transaction, caller: Caller, army: Army, *, saved: bool = False) -> ArmyDraft:
    """To make room, the oldest draft goes that holds nothing unsaved."""
    tx.reject_repeat(caller)
    tx.lock_limits(caller.server)
    if len(own := drafts_of(tx, caller)) >= DRAFTS_OF_A_MEMBER:
        if not (spare := [each for each in own if not each.has_changes]):
            raise Denied(
                f"You have {DRAFTS_OF_A_MEMBER} unsaved drafts, which is the most. "
                "Save or discard one first."
            )
        tx.session.delete(tx.session.get_one(DraftRow, spare[-1].id))
    body = saving.dump(army)
    row = DraftRow(
        id=int(caller.cause),
        server=caller.server,
        owner=caller.member,
        version=0,
        body=body,
        saved=body if saved else None,
        touched=tx.now,
    )
    tx.session.add(row)
    return ArmyDraft.of(row)


def _kept(tx: Transaction, caller: Caller, name: str) -> Army | None:
    """The caller's own army of that name."""
    row = tx.session.get(LibraryRow, (caller.server, "army", library.key_of(name)))
    return saving.load(row.body, Army) if row and row.owner == caller.member else None


def _keys_kept(tx: Transaction, caller: Caller) -> set[str]:
    return {item.key for item in library.items(tx, caller.server, "army")}


def _free_name(tx: Transaction, caller: Caller, name: str) -> str:
    drafted = {library.key_of(each.army.name) for each in drafts_of(tx, caller) if each.has_changes}
    return library.free_name(name, _keys_kept(tx, caller) | drafted)


def _lock(tx: Transaction, caller: Caller, seen: ArmyDraft, *, once: bool = True) -> DraftRow:
    row = _own(tx.session.get(DraftRow, seen.id, with_for_update=True), caller)
    if once:
        tx.reject_repeat(caller)
    if row.version != seen.version:
        raise Outdated
    row.touched = tx.now
    return row


def _own(row: DraftRow | None, caller: Caller) -> DraftRow:
    if not row or (row.server, row.owner) != (caller.server, caller.member):
        raise Denied("You have no such draft: it may have been discarded.", "see your drafts")
    return row
