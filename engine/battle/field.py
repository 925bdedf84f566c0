"""One position, measured once: who stands where, who touches whom, and who can be ordered."""

import math
from collections.abc import Sequence
from functools import cached_property

from engine.battle.party import Foe, Party
from engine.core.geometry import EPSILON, within
from engine.core.measuring import CONTACT, gap_to_area, reaches, touches_area
from engine.core.orders import Target
from engine.core.prose import listed
from engine.core.refusals import Gone, Illegal
from engine.core.sight import Barriers, sight, walls
from engine.core.state import State
from engine.core.table import Blockade
from engine.core.units import Model, Unit
from engine.movement.ground import overlap


class Field:
    def __init__(self, state: State) -> None:
        self.state = state
        living = state.living()
        members = {unit.id: [unit] for unit in living if unit.joined is None}
        for unit in living:
            if unit.joined is not None:
                members[unit.joined].append(unit)
        self.parties = {number: Party(members[number]) for number in sorted(members)}
        self.standing = [party for party in self.parties.values() if party.discs]
        self._footprints: list[tuple[float, float, float, float, Foe]] = [
            (*party.ground, party) for party in self.standing
        ]
        if state.blockade:
            self._footprints.append((*state.blockade.area, state.blockade))
        self._gaps: dict[tuple[Foe, Foe], float] = {}
        self._touching: dict[Party, list[Foe]] = {}

    @cached_property
    def sight(self) -> Barriers:
        return sight(self.state)

    def around(self, party: Party, inches: float) -> list[Foe]:
        """Friend and foe, all that is within so many inches, and some that is a little farther.

        They are told apart by the rectangles that hold them, with no base measured.
        """
        x0, y0, x1, y1 = party.ground
        by = inches + EPSILON
        x0, y0, x1, y1 = x0 - by, y0 - by, x1 + by, y1 + by
        return [
            other
            for left, top, right, bottom, other in self._footprints
            if left <= x1 and x0 <= right and top <= y1 and y0 <= bottom and other is not party
        ]

    def enemies_of(self, party: Party) -> list[Foe]:
        """By number, the blockade last."""
        return [other for other in self.around(party, math.inf) if other.side != party.side]

    def foes_within(self, party: Party, inches: float) -> list[Foe]:
        return [
            other
            for other in self.around(party, inches)
            if other.side != party.side and self.gap(party, other) <= inches + EPSILON
        ]

    def gap(self, party: Party, foe: Foe) -> float:
        if (gap := self._gaps.get((party, foe))) is None:
            gap = self._gaps[party, foe] = self._gaps[foe, party] = _least_gap(party, foe)
        return gap

    def near(self, party: Party, foe: Foe, inches: float) -> bool:
        return within(self.gap(party, foe), inches)

    def touching(self, party: Party) -> list[Foe]:
        if party not in self._touching:
            near = self.foes_within(party, CONTACT)
            self._touching[party] = [foe for foe in near if self._unwalled(party, foe)]
        return self._touching[party]

    def _unwalled(self, party: Party, foe: Foe) -> bool:
        """For two that are near enough to touch. With no wall about, no base is measured again."""
        ground = party.ground
        if not any(overlap(area, ground, CONTACT) for area in self.state.barriers):
            return True
        return touching(self.state, party.models, foe)

    def locked_with(self, party: Party) -> list[Party]:
        """Contact locks a unit, unless it or the enemy is a tank."""
        if party.tank or not (foes := self.touching(party)):
            return []
        return [foe for foe in foes if isinstance(foe, Party) and not foe.tank]

    def own(self, number: int) -> Party:
        """A unit of the side whose turn it is, on the table or not."""
        unit = self.state.own(number)
        if unit.joined is not None:
            raise Illegal(
                f"Unit {number} has joined unit {unit.joined} and acts with it. "
                f"Name unit {unit.joined}, or “leave {number}” first."
            )
        return self.parties[number]

    def ordered(self, number: int) -> Party:
        """A unit that can take an order on the table."""
        party = self.own(number)
        if self.state.deploying:
            raise Illegal("The armies are still deploying. Use “deploy”, “join” or “embark”.")
        if party.unit.inside is not None:
            raise Illegal(
                f"Unit {number} is inside unit {party.unit.inside}. “disembark {number}” first."
            )
        if party.status.fleeing:
            raise Illegal(f"Unit {number} is fleeing, and takes no orders until it rallies.")
        return party

    def free(self, number: int, deed: str) -> Party:
        """A unit that can take an order, and is not locked."""
        party = self.ordered(number)
        if enemies := self.locked_with(party):
            raise Illegal(
                f"Unit {number} is locked in a fight with {listed(e.title for e in enemies)}, so "
                f"it cannot {deed}. It fights at “end”."
            )
        return party

    def foe(self, target: Target) -> Foe:
        """What an attack names."""
        if target != "blockade":
            return self._enemy(self.state.enemy(target))
        if not self.state.blockade:
            raise Gone("There is no blockade on the table.")
        if self.state.blockade.side == self.state.side:
            raise Illegal("The blockade is your own. Name an enemy unit.")
        return self.state.blockade

    def _enemy(self, unit: Unit) -> Party:
        if unit.joined is not None:
            raise Illegal(
                f"Unit {unit.id} has joined unit {unit.joined} and cannot be picked out. "
                f"Name unit {unit.joined}."
            )
        if unit.inside is not None:
            raise Illegal(f"Unit {unit.id} is inside unit {unit.inside}. Name the transport.")
        if not unit.on_table:
            raise Illegal(f"Unit {unit.id} has not been deployed yet.")
        return self.parties[unit.id]


def touching(state: State, models: Sequence[Model], foe: Foe) -> bool:
    """Whether any of them is in contact with it, which nobody is through a wall."""
    if isinstance(foe, Blockade):
        return any(touches_area(state, model, foe.area) for model in models)
    near = (model for model in models if within(gap_to_area(model, foe.ground), CONTACT))
    return reaches(walls(state), near, foe.models, CONTACT)


def _least_gap(party: Party, foe: Foe) -> float:
    if isinstance(foe, Blockade):
        return min([foe.area.distance(disc.at) - disc.radius for disc in party.discs])
    few, many = (party, foe) if len(party.discs) < len(foe.discs) else (foe, party)
    x0, y0, x1, y1 = many.ground
    least = math.inf
    for disc in few.discs:
        x, y, own = disc.x, disc.y, disc.radius
        limit = least + own
        if x0 - x < limit and x - x1 < limit and y0 - y < limit and y - y1 < limit:
            for other in many.discs:
                east, south, reach = other.x - x, other.y - y, limit + other.radius
                if east * east + south * south < reach * reach:
                    limit = math.hypot(east, south) - other.radius
            least = limit - own
    return least
