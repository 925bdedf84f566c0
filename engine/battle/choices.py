"""The moves, attacks and changes of company that are on offer, as their own checks allow them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from engine.battle import characters, movement
from engine.battle.bridge.shunt import Shunt
from engine.battle.bridge.shunt_charge import check_shunt, check_shunter
from engine.battle.characters import Join, Leave
from engine.battle.charging import check_charge, check_charger
from engine.battle.field import Field
from engine.battle.movement import Advance, Run
from engine.battle.party import Foe, Party, target_for
from engine.battle.shooting import aiming
from engine.battle.shooting.named_weapons import one_use_handles
from engine.battle.vehicles import transports
from engine.battle.vehicles.driving import Road
from engine.battle.vehicles.run_over import RunOver, check_tank, drive_into
from engine.battle.vehicles.transports import Disembark, Embark
from engine.core import orders as o
from engine.core.options import Option, allowed, label_at, unit_label
from engine.core.refusals import Illegal
from engine.core.special_rules import CHARACTER
from engine.core.state import State
from engine.movement.moving import can_move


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
    volleys, checks = list(_volleys(field, party)), _attack_checks(field, party)
    for foe in field.enemies_of(party) if volleys or checks else ():
        target = target_for(foe)
        shots = (w for w, armed in volleys if allowed(aiming.check_shot, field, party, armed, foe))
        orders: list[o.Assault] = [o.Attack(party.id, target, w) for w in islice(shots, 1)]
        orders += [kind(party.id, target) for kind, check in checks.items() if allowed(check, foe)]
        for order in orders:
            yield Option(order, label_at(field.state, target, field.gap(party, foe)))


def _volleys(field: Field, party: Party) -> Iterator[tuple[str, list[aiming.Gunner]]]:
    """Its usual fire, and then each gun of one use, which is offered where nothing else will do."""
    for weapon in ("", *one_use_handles(party)):
        with suppress(Illegal):
            yield weapon, aiming.check_shooter(field, party.id, weapon)[1]


def _attack_checks(field: Field, party: Party) -> dict[type[o.Assault], Callable[[Foe], object]]:
    """Each other attack that it may make, with the check that the order puts its target to."""
    checks: dict[type[o.Assault], Callable[[Foe], object]] = {}
    with suppress(Illegal):
        checks[o.Charge] = partial(check_charge, field, check_charger(field, party.id))
        checks[Shunt] = partial(check_shunt, field, check_shunter(field, party.id))
    with suppress(Illegal):
        checks[RunOver] = partial(drive_into, field, Road(field, check_tank(field, party.id)))
    return checks


def _company(field: Field, party: Party) -> Iterator[Option]:
    state, unit = field.state, party.unit
    for friend in (each.unit for each in field.parties.values() if each.side == party.side):
        joining, boarding = Join(unit.id, friend.id), Embark(unit.id, friend.id)
        if unit.has(CHARACTER) and allowed(characters.check_join, field, joining):
            yield Option(joining, unit_label(state, friend))
        if friend.capacity and allowed(transports.check_embark, field, boarding):
            yield Option(boarding, unit_label(state, friend))
    for character in party.members[1:]:
        if allowed(characters.check_leave, field, Leave(character.id)):
            yield Option(Leave(character.id), unit_label(state, character))
    if allowed(transports.check_disembark, field, unit.id):
        yield Option(Disembark(unit.id), unit_label(state, unit))
