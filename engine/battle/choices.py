"""All that may be done now, and the answers to a shunt's decisions."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar, cast

from engine.battle import aiming, characters, charging, movement, run_over, transports
from engine.battle.field import Field, may_be_near
from engine.battle.fling import landing
from engine.battle.party import Foe, Party, target_for
from engine.battle.shunt import flung_charger
from engine.battle.shunt_charge import check_shunter, may_shunt
from engine.battle.split import pending_splits, strays_of
from engine.core import orders as o
from engine.core.geometry import BEARINGS, Direction
from engine.core.measuring import LINK
from engine.core.options import Option, allowed, unit_label
from engine.core.placing import can_move
from engine.core.prose import count, inches, inches_over
from engine.core.refusals import Illegal
from engine.core.standing import Standing
from engine.core.state import State

Passed = TypeVar("Passed")


def options(state: State) -> Iterator[Option]:
    if state.pending:
        yield from _flings(state) if state.pending.decision == "fling" else _splits(state)
        return
    field = Field(state)
    ours = [party for party in field.parties.values() if party.side == state.side]
    for party in ours:
        if not state.deploying and party.unit.on_table:
            yield from _travels(field, party)
            yield from attacks(field, party)
        yield from _company(field, party, ours)


def _passed(check: Callable[[Field, int], Passed], field: Field, party: Party) -> Passed | None:
    try:
        return check(field, party.id)
    except Illegal:
        return None


def _travels(field: Field, party: Party) -> list[Option]:
    gaits = {}
    for kind in (o.Move, o.Run, o.Advance):
        with suppress(Illegal):
            gaits[kind] = movement.check_travel(field, party.id, kind)
    lengths = {gait: gait.allowance(party.models[0]) for gait in gaits.values()}
    # Where a move finds room so does a longer one, and the shortest is the quickest to ask about.
    for gait in sorted(lengths, key=lengths.__getitem__):
        if can_move(field.state, party.models, gait):
            label = unit_label(field.state, party.unit)
            able = (kind for kind in gaits if lengths[gaits[kind]] >= lengths[gait])
            return [Option(kind((party.id,)), label) for kind in able]
    return []


def attacks(field: Field, party: Party) -> Iterator[Option]:
    shooter = _passed(aiming.check_shooter, field, party)
    charges = _passed(charging.check_charger, field, party)
    chargers = charges and charging.chargers_of(field, party)
    shunts = charges and _passed(check_shunter, field, party)
    drives = _passed(run_over.check_tank, field, party)
    longest = max(gunner.reach for gunner in shooter[1]) if shooter else 0
    for foe in field.foes(party.side) if shooter or charges or drives else ():
        kinds: list[type[o.Attack | o.Charge | o.Shunt | o.RunOver]] = []
        if (
            shooter
            and may_be_near(party, foe, longest)
            and not (isinstance(foe, Party) and field.locked_with(foe))  # spares wording a refusal
            and field.near(party, foe, longest)
            and allowed(aiming.check_shot, field, *shooter, foe)
        ):
            kinds.append(o.Attack)
        if (
            chargers
            and field.near(party, foe, charging.REACH)
            and allowed(charging.check_quarry, field, party, foe)
            and chargers.can_reach(charging.goal_of(foe))
        ):
            kinds += [o.Charge, o.Shunt] if shunts and may_shunt(field, party, foe) else [o.Charge]
        if drives and run_over.can_run_over(field, party, foe):
            kinds.append(o.RunOver)
        for kind in kinds:
            yield Option(kind(party.id, target_for(foe)), _label(field, party, foe))


def _label(field: Field, party: Party, foe: Foe) -> str:
    """As `options.target_label`, but from gaps that the field has measured already."""
    away = f"{inches_over(field.gap(party, foe))} away"
    if not isinstance(foe, Party):
        return f"Blockade, armour {foe.armour} · {away}"
    left = f", {len(foe.unit.models)} left" if foe.unit.size > 1 else ""
    return f"{foe.id} · {foe.unit.name}{left} · {away}"


def _company(field: Field, party: Party, ours: list[Party]) -> Iterator[Option]:
    state, unit = field.state, party.unit
    for friend in ours:
        if "character" in unit.traits and _at_hand(field, party, friend, LINK):
            joining = o.Join(unit.id, friend.id)
            if allowed(characters.check_join, field, joining):
                yield Option(joining, unit_label(state, friend.unit))
        if friend.unit.capacity and _at_hand(field, party, friend, transports.BOARDING):
            boarding = o.Embark(unit.id, friend.id)
            if allowed(transports.check_embark, field, boarding):
                yield Option(boarding, unit_label(state, friend.unit))
    for character in party.members[1:]:
        if allowed(characters.check_leave, field, o.Leave(character.id)):
            yield Option(o.Leave(character.id), unit_label(state, character))
    if unit.inside is not None and allowed(transports.check_disembark, field, unit.id):
        yield Option(o.Disembark(unit.id), unit_label(state, unit))


def _at_hand(field: Field, party: Party, friend: Party, gap: float) -> bool:
    """Spares a rule's check the wording of a refusal for each friend that is far away."""
    if field.state.deploying:
        return True
    return party.unit.on_table and friend.unit.on_table and may_be_near(party, friend, gap)


def _flings(state: State) -> Iterator[Option]:
    step, loser = flung_charger(state)
    aims = [o.FlingAim("lava"), *map(o.FlingAim, BEARINGS), o.FlingAim("none")]
    for aim in aims:
        down = landing(state, loser, aim, step.inches)
        if not down:
            yield Option(o.Fling(aim), "Leave it be", "It keeps its other tries")
            continue
        ground = f"{inches(math.dist(loser.at, down.at))} to {state.table.square_at(down.at)}"
        label = "Toward the lava" if aim.way == "lava" else aim.way.title()
        note = "Into the lava" if down.in_lava else ground
        yield Option(o.Fling(aim), label, note, usual=aim.way == "lava")


def _splits(state: State) -> Iterator[Option]:
    _, strays = strays_of(state, pending_splits(state))
    waits = "No shooting, charging or shunting until it is together"
    yield Option(o.Split("regroup"), "Regroup", waits, usual=True)
    yield Option(o.Split("fight"), "Fight on", count(len(strays), "stray dies", "strays die"))


def standing_answer(state: State, standing: Standing) -> o.Order | None:
    decision = state.pending and state.pending.decision
    if decision == "fling" and standing.fling != "ask":
        return o.Fling(o.FlingAim(cast(Direction, standing.fling)))
    if decision == "split" and standing.split != "ask":
        return o.Split(cast(o.SplitChoice, standing.split))
    return None
