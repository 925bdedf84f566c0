"""The moves, attacks and changes of company that are on offer, listed unit by unit."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from engine.battle import characters, charging, movement
from engine.battle.bridge.shunt import Shunt
from engine.battle.bridge.shunt_charge import check_shunter, may_shunt
from engine.battle.characters import Join, Leave
from engine.battle.field import Field
from engine.battle.movement import Advance, Run
from engine.battle.party import Foe, Party, target_for
from engine.battle.shooting import aiming
from engine.battle.vehicles import run_over, transports
from engine.battle.vehicles.run_over import RunOver
from engine.battle.vehicles.transports import Disembark, Embark
from engine.core import orders as o
from engine.core.measuring import LINK
from engine.core.options import Option, allowed, label_at, unit_label
from engine.core.refusals import Illegal
from engine.core.special_rules import CHARACTER
from engine.core.state import State
from engine.movement.charging import ChargeAttempt
from engine.movement.moving import can_move

Verb = type[o.Assault]


def options(state: State) -> Iterator[Option]:
    field = Field(state)
    for party in (party for party in field.parties.values() if party.side == state.side):
        if not state.deploying and party.unit.on_table:
            yield from _travels(field, party)
            yield from attacks(field, party)
        yield from _company(field, party)


def _travels(field: Field, party: Party) -> list[Option]:
    gaits = []
    for kind in (o.Move, Run, Advance):
        with suppress(Illegal):
            gaits.append((kind, movement.check_travel(field, party.id, kind)))
    # Where a move finds room so does a longer one, and the shortest is the quickest to ask about.
    for gait in sorted({gait for _, gait in gaits}):
        if can_move(field.state, party.models, gait):
            label = unit_label(field.state, party.unit)
            return [Option(kind((party.id,)), label) for kind, each in gaits if each >= gait]
    return []


def attacks(field: Field, party: Party) -> Iterator[Option]:
    """Enemy by enemy, the blockade last."""
    ways: dict[Foe, list[Verb]] = {}
    for kind, foe in chain(_shots(field, party), _charges(field, party), _drives(field, party)):
        ways.setdefault(foe, []).append(kind)
    for foe in sorted(ways, key=lambda foe: foe.id if isinstance(foe, Party) else math.inf):
        target = target_for(foe)
        label = label_at(field.state, target, field.gap(party, foe))
        for kind in ways[foe]:
            yield Option(kind(party.id, target), label)


def _shots(field: Field, party: Party) -> Iterator[tuple[Verb, Foe]]:
    with suppress(Illegal):
        for foe in aiming.targets_of(field, *aiming.check_shooter(field, party.id)):
            yield o.Attack, foe


def _charges(field: Field, party: Party) -> Iterator[tuple[Verb, Foe]]:
    if party.tank or not allowed(charging.check_charger, field, party.id):
        return
    if not (foes := field.foes_within(party, charging.REACH)):
        return
    chargers, shunts = charging.chargers_of(field, party), allowed(check_shunter, field, party.id)
    for foe in foes:
        if not allowed(charging.check_quarry, field, party, foe):
            continue
        if (charge := ChargeAttempt(chargers, charging.goal_of(foe))).possible:
            yield o.Charge, foe
            if shunts and may_shunt(field.state, party, foe, charge):
                yield Shunt, foe


def _drives(field: Field, party: Party) -> Iterator[tuple[Verb, Foe]]:
    if party.tank and allowed(run_over.check_tank, field, party.id):
        for foe in run_over.targets_of(field, party):
            yield RunOver, foe


def _company(field: Field, party: Party) -> Iterator[Option]:
    state, unit = field.state, party.unit
    for friend in _at_hand(field, party):
        if unit.has(CHARACTER):
            joining = Join(unit.id, friend.id)
            if allowed(characters.check_join, field, joining):
                yield Option(joining, unit_label(state, friend.unit))
        if friend.unit.capacity:
            boarding = Embark(unit.id, friend.id)
            if allowed(transports.check_embark, field, boarding):
                yield Option(boarding, unit_label(state, friend.unit))
    for character in party.members[1:]:
        if allowed(characters.check_leave, field, Leave(character.id)):
            yield Option(Leave(character.id), unit_label(state, character))
    if unit.inside is not None and transports.can_disembark(field, party):
        yield Option(Disembark(unit.id), unit_label(state, unit))


def _at_hand(field: Field, party: Party) -> list[Party]:
    """The friends that it might join or board. This spares wording a refusal for all the rest."""
    near: Iterable[Foe] = field.parties.values()
    if not field.state.deploying:
        near = field.around(party, max(LINK, transports.BOARDING)) if party.unit.on_table else ()
    return [each for each in near if each.side == party.side and isinstance(each, Party)]
