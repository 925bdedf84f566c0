"""One position, measured once: who stands where, who touches whom, and who can be ordered."""

from collections.abc import Sequence
from functools import cached_property

from engine.battle.party import Foe, Party, target_for
from engine.core.geometry import EPSILON, least_distance, within
from engine.core.measuring import CONTACT, Sight, gap_to_area
from engine.core.orders import Target
from engine.core.prose import listed
from engine.core.refusals import Gone, Illegal
from engine.core.sides import Side
from engine.core.state import State
from engine.core.table import Blockade
from engine.core.units import Unit


class Field:
    def __init__(self, state: State) -> None:
        self.state = state
        living = state.living()
        members = {unit.id: [unit] for unit in living if unit.joined is None}
        for unit in living:
            if unit.joined is not None:
                members[unit.joined].append(unit)
        self.parties = {number: Party(members[number]) for number in sorted(members)}
        self.standing = [party for party in self.parties.values() if party.unit.on_table]
        self._gaps: dict[tuple[int, Target], float] = {}
        self._foes: dict[Side, list[Foe]] = {}
        self._touching: dict[int, list[Foe]] = {}

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.state)

    def foes(self, side: Side) -> Sequence[Foe]:
        """All that a side can attack."""
        if side not in self._foes:
            everything: list[Foe] = [*self.standing, *filter(None, [self.state.blockade])]
            self._foes[side] = [foe for foe in everything if foe.side != side]
        return self._foes[side]

    def gap(self, party: Party, foe: Foe) -> float:
        key = (party.id, target_for(foe))
        if key not in self._gaps:
            self._gaps[key] = _least_gap(party, foe)
            if isinstance(foe, Party):
                self._gaps[foe.id, party.id] = self._gaps[key]
        return self._gaps[key]

    def near(self, party: Party, foe: Foe, inches: float) -> bool:
        return may_be_near(party, foe, inches) and within(self.gap(party, foe), inches)

    def touching(self, party: Party) -> list[Foe]:
        if party.id not in self._touching:
            foes = self.foes(party.side)
            self._touching[party.id] = [
                foe
                for foe in foes
                if may_be_near(party, foe, CONTACT) and within(self.gap(party, foe), CONTACT)
            ]
        return self._touching[party.id]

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


def _least_gap(party: Party, foe: Foe) -> float:
    if isinstance(foe, Blockade):
        return min(gap_to_area(model, foe.area) for model in party.models)
    return min(
        [
            least_distance(ours, theirs) - our_radius - their_radius
            for our_radius, ours in party.bases.items()
            for their_radius, theirs in foe.bases.items()
        ]
    )


def may_be_near(party: Party, foe: Foe, inches: float) -> bool:
    """Most pairs are told apart by the rectangles that hold them, with no base measured."""
    ours, theirs = party.ground, foe.ground if isinstance(foe, Party) else foe.area
    limit = inches + EPSILON
    return (
        ours.x0 - limit <= theirs.x1
        and theirs.x0 - limit <= ours.x1
        and ours.y0 - limit <= theirs.y1
        and theirs.y0 - limit <= ours.y1
    )
