"""Keeps a server's armies and scenarios. A game takes its own copy of each."""

import itertools
import re
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from engine.content.library import (
    bundled_army,
    bundled_names,
    bundled_scenario,
    choose_army,
)
from engine.core.army import Army
from engine.core.prose import count
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.formats import saving
from engine.store.tables import FileKind, LibraryRow
from engine.store.transaction import Caller, Denied, Remedy, Transaction

FILES_OF_A_MEMBER = 50  # armies, and likewise scenarios, in one server
FILES_OF_A_SERVER = 1000
LONGEST_KEY = 48
LONGEST_STEM = 40  # of a name that is given a number, so that the number reaches its key


class Item(NamedTuple):
    key: str
    name: str
    about: str
    rules: str
    owner: int | None = None  # none if it is bundled


class Kept(NamedTuple):
    item: Item
    how: Literal["added", "added beside", "replaced", "there already"]


def key_of(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:LONGEST_KEY].strip("-")


def items(tx: Transaction, server: int, shelf: FileKind) -> list[Item]:
    """The bundled ones, then the server's own."""
    rows = tx.session.scalars(select(LibraryRow).filter_by(server=server, shelf=shelf))
    own = sorted(Item(row.key, row.name, row.about, row.rules, row.owner) for row in rows)
    return [*(_item(key, value) for key, value in _bundled(shelf).items()), *own]


def keep(
    tx: Transaction,
    caller: Caller,
    value: Army | Scenario,
    *,
    replacing: bool = False,
    vouched: bool = False,
) -> Kept:
    """Add one. If the caller has another of that name, it gets a number, unless `replacing`.

    One that a moderator imports is `vouched` for.
    """
    tx.reject_repeat(caller)
    shelf: FileKind = "army" if isinstance(value, Army) else "scenario"
    item = _item(key_of(value.name), value)._replace(owner=caller.member)
    if not item.key:
        raise Denied("Give it a name with a letter or a digit in it.", "give a name")
    tx.lock_limits(caller.server)
    kept = {each.key: each for each in items(tx, caller.server, shelf)}
    if item.key in kept and kept[item.key].owner != caller.member:
        raise Denied(f"The name “{value.name}” is taken.", "give another name")
    if clashes := item.key in kept and not replacing:
        for name in _numbered(value.name):
            value = replace(value, name=name)
            if not (taken := kept.get(key_of(name))):
                break
            if taken.owner == caller.member and _holds(tx, caller.server, shelf, value):
                row = tx.session.get_one(LibraryRow, (caller.server, shelf, taken.key))
                row.vouched |= vouched
                return Kept(taken, "there already")
        item = item._replace(key=key_of(value.name), name=value.name)
    if item.key not in kept:
        if sum(each.owner == caller.member for each in kept.values()) >= FILES_OF_A_MEMBER:
            raise Denied(f"A member keeps at most {FILES_OF_A_MEMBER}. Delete one first.")
        if sum(each.owner is not None for each in kept.values()) >= FILES_OF_A_SERVER:
            raise Denied(f"A server keeps at most {FILES_OF_A_SERVER}. Delete one first.")
    row = LibraryRow(server=caller.server, shelf=shelf, body=saving.dump(value), **item._asdict())
    row.vouched = vouched
    tx.session.merge(row)
    return Kept(item, "added beside" if clashes else "replaced" if item.key in kept else "added")


def free_name(name: str, keys_taken: Container[str]) -> str:
    """The name, with a number if it needs one."""
    return next(each for each in _numbered(name) if key_of(each) not in keys_taken)


def _numbered(name: str) -> Iterator[str]:
    yield name
    stem = name[:LONGEST_STEM]
    while len(key_of(stem)) > LONGEST_STEM:  # a letter may be two in lower case
        stem = stem[:-1]
    yield from (f"{stem.rstrip()} {number}" for number in itertools.count(2))


def _holds(tx: Transaction, server: int, shelf: FileKind, value: Army | Scenario) -> bool:
    row = tx.session.get_one(LibraryRow, (server, shelf, key_of(value.name)))
    return saving.load(row.body, type(value)) == saving.load(saving.dump(value), type(value))


def discard(tx: Transaction, caller: Caller, shelf: FileKind, name: str, *, manages: bool) -> str:
    tx.reject_repeat(caller)
    name_kept = discardable(tx, caller, shelf, name, manages=manages)
    tx.session.delete(tx.session.get_one(LibraryRow, (caller.server, shelf, key_of(name))))
    return name_kept


def discardable(
    tx: Transaction, caller: Caller, shelf: FileKind, name: str, *, manages: bool
) -> str:
    """The full name of one that the caller may delete."""
    if not (row := tx.session.get(LibraryRow, (caller.server, shelf, key_of(name)))):
        if key_of(name) in _bundled(shelf):
            raise Denied(f"“{name}” comes with Warpost, and cannot be deleted.")
        remedy: Remedy = "list armies" if shelf == "army" else "list scenarios"
        raise Denied(f"This server keeps no {shelf} “{name}”.", remedy)
    if row.owner != caller.member and not manages:
        raise Denied(f"Only whoever imported that {shelf}, or manages the server, can delete it.")
    return row.name


def scenario(tx: Transaction, server: int, name: str) -> Scenario:
    row = tx.session.get(LibraryRow, (server, "scenario", key_of(name)))
    return saving.load(row.body, Scenario) if row else bundled_scenario(name)


def may_be_rated(tx: Transaction, server: int, name: str) -> bool:
    """Any member could write a scenario that they cannot lose."""
    row = tx.session.get(LibraryRow, (server, "scenario", key_of(name)))
    return row is None or row.vouched


def own_scenarios(tx: Transaction, server: int) -> list[Scenario]:
    bodies = tx.session.scalars(select(LibraryRow.body).filter_by(server=server, shelf="scenario"))
    return [saving.load(body, Scenario) for body in bodies]


def army(tx: Transaction, server: int, name: str) -> Army:
    row = tx.session.get(LibraryRow, (server, "army", key_of(name)))
    return saving.load(row.body, Army) if row else bundled_army(name)


def army_for(tx: Transaction, server: int, choice: str, chosen: Scenario, side: Side) -> Army:
    """One that the server keeps, a bundled one, or a list of squads."""
    row = tx.session.get(LibraryRow, (server, "army", key_of(choice)))
    return saving.load(row.body, Army) if row else choose_army(choice, chosen, side)


def _bundled(shelf: FileKind) -> dict[str, Army | Scenario]:
    if shelf == "army":
        return {name: bundled_army(name) for name in bundled_names("armies")}
    return {name: bundled_scenario(name) for name in bundled_names("scenarios")}


def _item(key: str, value: Army | Scenario) -> Item:
    about = value.about
    if isinstance(value, Army):
        points = f"{value.points:,} points, " if value.points else ""
        about = f"{points}{count(len(value.unit), 'unit')}. {about}".strip()
    return Item(key, value.name, about, value.rules)
