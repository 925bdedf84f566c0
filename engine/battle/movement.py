"""Moving, running, and advancing, which is both in one order."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from engine.battle.field import Field
from engine.battle.party import KEEP_OFF, Party, party_of
from engine.battle.status import mark, record
from engine.core.declarations import OrderRule
from engine.core.dice import plain
from engine.core.options import allowed
from engine.core.orders import Heading, Move, Travel
from engine.core.play import Play
from engine.core.prose import inches, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Roll, Trail
from engine.core.special_rules import TANK
from engine.core.state import State
from engine.core.units import Unit
from engine.core.words import travel_verb
from engine.movement.marching import Leg, carry, march, marchers, tell_march
from engine.movement.moving import plan_move
from engine.movement.plan import Gait, Plan

BEST_RUN = 6


class Run(Travel, frozen=True, tag="Run"):
    verb = "run"


class Advance(Travel, frozen=True, tag="Advance"):
    verb = "advance"


def check_mobile(party: Party, deed: str, *, charging: bool = False) -> None:
    if hindrance := party.halted or "pinned" * party.status.pinned:
        raise Illegal(f"Unit {party.id} is {hindrance}, so it cannot {deed}.")
    if party.deeds.ferried and not (charging and party.deeds.storming):
        raise Illegal(
            f"Unit {party.id} got out of a transport that had moved, so it cannot {deed} this turn."
        )
    if not party.move:
        raise Illegal(f"Unit {party.id} has no Move, so it cannot {deed}.")


def check_move(field: Field, number: int, deed: str = "move") -> Party:
    party = field.free(number, deed)
    check_mobile(party, deed)
    deeds = party.deeds
    if deeds.shot_at is not None or deeds.ran or deeds.charged:
        done = "charged" if deeds.charged else "run" if deeds.ran else "shot"
        raise Illegal(f"Unit {number} has {done} this turn, and a move must come before that.")
    if deeds.moved:
        moved = "regrouped, which was its move" if party.status.regrouping else "moved this turn"
        raise Illegal(f"Unit {number} has {moved}." + " It can still “run”." * (not party.tank))
    return party


def check_run(field: Field, number: int) -> Party:
    party = field.free(number, "run")
    if party.tank:
        raise Illegal(f"A tank cannot run. Unit {number} can “move” {inches(party.move)} a turn.")
    check_mobile(party, "run")
    if party.deeds.ran:
        raise Illegal(f"Unit {number} has run this turn, and a unit runs once.")
    if party.deeds.shot_at is not None:
        raise Illegal(f"Unit {number} has shot this turn, and a unit either shoots or runs.")
    if party.deeds.charged:
        raise Illegal(f"Unit {number} has charged, and a run must come before that.")
    return party


def check_travel(field: Field, number: int, kind: type[Travel]) -> Gait:
    """The farthest that such an order could take the unit."""
    if kind is Run:
        return check_run(field, number).gait(BEST_RUN, KEEP_OFF)._replace(run=BEST_RUN)
    party = check_move(field, number)
    run = BEST_RUN if kind is Advance and not party.tank else 0
    return party.gait(party.move + run, KEEP_OFF)._replace(run=run)


def travel(play: Play, order: Travel) -> None:
    field = Field(play.state)
    units = marchers(play.state, order)
    gaits = {unit.id: check_travel(field, unit.id, type(order)) for unit in units}
    runners = [u.id for u in units if not isinstance(order, Move) and not u.has(TANK)]
    if runners:
        _check_gets_somewhere(play.state, order, units, gaits)
    rolls: list[Roll] = []

    def gait(unit: Unit) -> Gait:
        best = gaits[unit.id]
        assert best.inches is not None
        if unit.has(TANK) and isinstance(order.to, Heading) and order.to.inches:
            # How far it drives decides what it fires, so it takes no longer way than it was told.
            return best._replace(most=order.to.inches)
        if unit.id not in runners:
            return best
        face = play.die()
        allowance = best.inches - BEST_RUN + face
        label = "Run" if len(units) == 1 else f"#{unit.id} runs"
        rolls.append(plain(label, unit.side, [face], outcome=f"up to {inches(allowance)}"))
        record(play, unit.id, ran=True)
        return best._replace(inches=allowance, run=face)

    try:
        legs, stuck = march(play, order, units, gait)
    except Illegal:
        if not runners:
            raise
        # The dice have been rolled, so it is too late to refuse.
        play.tell(
            "run",
            f"{listed(unit.title for unit in units)} cannot run far enough to find room",
            "no move",
            rolls=rolls,
            marks=[Aim(unit.id) for unit in units],
        )
        return
    for leg in legs:
        if not isinstance(order, Run):
            record(play, leg.unit.id, moved=True)
        log_inches(play, leg.unit.id, leg.plan.inches)
    legs = [_on_tracks(leg) if leg.unit.has(TANK) else leg for leg in legs]
    verb = order.verb if runners else "move"
    tell_march(play, legs, kind="run" if runners else "move", verb=verb, rolls=rolls, details=stuck)


def _check_gets_somewhere(
    state: State, order: Travel, units: Sequence[Unit], gaits: dict[int, Gait]
) -> None:
    """A run is refused before its die is rolled, if even a 6 would get nobody anywhere."""

    def plan(unit: Unit) -> Plan:
        assert order.to
        return plan_move(state, state.party_models(unit), order.to, order.formation, gaits[unit.id])

    if not any(allowed(plan, unit) for unit in units):
        plan(units[0])


def log_inches(play: Play, unit: int, distance: float) -> None:
    """How far a vehicle went decides what it fires, and how hard it is to strike."""
    party = party_of(play.state, unit)
    if party.vehicle:
        mark(play, unit, drove=round(party.status.drove + distance, 2))


def _on_tracks(leg: Leg) -> Leg:
    return leg._replace(trail=replace(leg.trail, style="track"))


def follow(
    play: Play, party: Party, plan: Plan, style: Literal["charge", "flee", "track"]
) -> Trail:
    """Carry out a move that is not an order to travel: a charge, a flight, a run-over."""
    return replace(carry(play, party.unit, plan).trail, style=style)


MOVE = OrderRule(Move, travel)
RUN = OrderRule(Run, travel, [travel_verb(Run)])
ADVANCE = OrderRule(Advance, travel, [travel_verb(Advance)])
