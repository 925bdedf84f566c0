"""The table as the computer sizes it up: each unit with its characters, and what it may do."""

import math
from collections import Counter, defaultdict
from functools import cached_property, partial
from typing import Literal

from engine import referee
from engine.battle.bridge.shunt import Shunt
from engine.battle.movement import Run
from engine.computer.matchup_odds import Dummy, Rank, RulesInPlay, ranges_of
from engine.computer.terrain_sense import TerrainSense
from engine.core import orders as o
from engine.core.geometry import Point, centre_of, distance_to_segment
from engine.core.scene import Span
from engine.core.sides import other
from engine.core.special_rules import FLIES, TANK, words_of
from engine.core.state import State
from engine.core.table import Blockade
from engine.core.units import Model, Unit, middle
from engine.movement.deploying import Role, role_of
from engine.rulesets import rules_of
from engine.skirmish.attack import Defend
from engine.skirmish.clash import Suggest

PRACTICE_RANK = 4
AVERAGE_RUN = 3.5
FUMBLES = 0.02  # minifigs lost to Critical Misses in an attack, for each pair in the squad


class Force:
    """A unit on the table, with the characters that have joined it."""

    def __init__(self, state: State, unit: Unit) -> None:
        self._state, self.unit = state, unit
        self.members = members = state.party(unit)
        self.passengers = [each for each in state.living() if each.inside == unit.id]
        self.id, self.side = self.unit.id, self.unit.side
        self.models = [model for member in members for model in member.models]
        self.tank = self.unit.has(TANK)
        self.flies = all(member.has(FLIES) for member in members)
        rules = rules_of(state)
        self.runs = rules.knows(self.unit, Run((self.id,)))
        self.shunts = rules.knows(self.unit, Shunt(self.id, self.id))
        self.is_countered = rules.knows(self.unit, Defend("counter"))
        self.fleeing = self.unit.status.is_fleeing()
        full = sum(member.size for member in members)
        self.routed = self.fleeing and 2 * len(self.models) < full  # too few are left to rally
        self.moved = self.unit.status.has_moved()
        # The odds leave Critical Misses out. A death takes two ones, so pairs of dice count.
        may_fumble = rules.knows(self.unit, Suggest("casualty"))
        self.fumbles = FUMBLES * math.comb(len(self.models), 2) if may_fumble else 0
        self.orders: list[o.Order] = []  # the options that it has now

    def may(self, verb: type[o.Order]) -> bool:
        return any(type(order) is verb for order in self.orders)

    @property
    def may_move(self) -> bool:
        return self.may(o.Move)

    @property
    def stranded(self) -> bool:
        """It is the force's turn, and it could not move at all."""
        return not (self.moved or self.reach["move"])

    @property
    def assaults(self) -> list[o.Assault]:
        return [order for order in self.orders if isinstance(order, o.Assault)]

    @cached_property
    def centre(self) -> Point:
        return middle(self.models)

    @cached_property
    def wounds(self) -> int:
        return sum(model.wounds for model in self.models)

    @cached_property
    def pace(self) -> float:
        """Its Move, whatever it has done or suffered."""
        return min(model.profile.move for model in self.models)

    @property
    def speed(self) -> float:
        """How far it gets in a turn when it does nothing else."""
        return self.pace + AVERAGE_RUN * self.runs

    @cached_property
    def reach(self) -> defaultdict[Span, float]:
        reaches = rules_of(self._state).reach(self._state, self.unit)
        return defaultdict(float, {each.label: each.inches for each in reaches})

    @cached_property
    def ranks(self) -> list[tuple[Rank, int]]:
        """Each kind of model as a practice rank, and how many there are, the commonest first."""
        unit, profiles = self.unit, Counter(model.profile for model in self.models)
        traits = words_of(rule for rule in unit.rules if not rule.on_foot)
        rank = partial(Rank, traits=traits, squad=unit.squad, status=type(unit.status))
        return [
            (rank(each, PRACTICE_RANK if n > 2 else 1), n) for each, n in profiles.most_common()
        ]

    @cached_property
    def ranges(self) -> list[float]:
        return sorted({far for rank, _ in self.ranks for far in ranges_of(rank)})

    @property
    def immobile(self) -> bool:
        return not self.pace or self.unit.status.is_immobile()

    @cached_property
    def is_battery(self) -> bool:
        """Whether it has so many heavy guns that it fights best by standing still."""
        return role_of(self.models) is Role.GUNS

    @cached_property
    def on_bridge(self) -> bool:
        return self._state.table.on_bridge(self.centre)

    @cached_property
    def terrain(self) -> TerrainSense:
        return TerrainSense(self._state, self.models, flies=self.flies)

    @property
    def dummy(self) -> Dummy:
        return self.ranks[0][0]

    def nearest_model(self, point: Point) -> Model:
        return min(self.models, key=lambda model: math.dist(model.at, point))

    def nearest(self, point: Point) -> tuple[Point, float]:
        """The centre and the radius of its base that is nearest to a point."""
        model = self.nearest_model(point)
        return model.at, model.radius


class Barrier:
    """The enemy's blockade, as something to attack."""

    id: Literal["blockade"] = "blockade"
    wounds = 1

    def __init__(self, blockade: Blockade) -> None:
        self._area = blockade.area
        self.dummy: Dummy = blockade.armour

    def nearest(self, point: Point) -> tuple[Point, float]:
        return self._area.nearest(point), 0


Foe = Force | Barrier


class Survey:
    """One position, seen by the side that the game waits for."""

    def __init__(self, state: State) -> None:
        assert state.waiting
        assert state.waiting.who != "moderators"
        self.state, self.side = state, state.waiting.who
        self.rules = RulesInPlay(state.scenario.rules, tuple(state.scenario.house.items()))
        self.ahead = state.table.zone(other(self.side))
        self.impassable = state.impassable
        self.options = referee.options(state)
        self.forces = {u.id: Force(state, u) for u in state.on_table() if u.joined is None}
        for option in self.options:
            for number in o.units_of(option.order):
                if number in self.forces:
                    self.forces[number].orders.append(option.order)
        self.ours = [force for force in self.forces.values() if force.side == self.side]
        self.theirs = [force for force in self.forces.values() if force.side != self.side]
        self.foes: dict[o.Target, Foe] = {force.id: force for force in self.theirs}
        if state.blockade and state.blockade.side != self.side:
            self.foes["blockade"] = Barrier(state.blockade)

    def is_barred(self, force: Force) -> bool:
        return any(self.bars(foe, force) for foe in self.foes.values())

    def bars(self, foe: Foe, force: Force) -> bool:
        """Whether a foe stands in the force's next move, straight toward the far zone."""
        start, area = force.centre, self.ahead
        far = min(force.pace, area.distance(start))
        end = start.along(start.bearing_to(area.nearest(start)), far)
        halfway, width = centre_of([start, end]), force.models[0].radius + 1.5
        bases = (foe.nearest(point) for point in (halfway, end))
        return any(distance_to_segment(at, halfway, end) < size + width for at, size in bases)

    def offers(self, order: o.Order) -> bool:
        return any(option.order == order for option in self.options)

    @property
    def turns_left(self) -> int:
        """Counting this one. A game of random length is planned for as long as it surely lasts."""
        return self.state.last_turn - self.state.turn + 1
