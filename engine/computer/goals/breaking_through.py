"""Attacking a crossing: the army goes up together, opens a way, and gets a scoring unit in."""

import math
from collections.abc import Iterator
from functools import cached_property

from engine.battle.vehicles.transports import Disembark
from engine.computer.estimates import ForceMatchup
from engine.computer.forces import Foe, Force
from engine.computer.goals.crossing import BLOCKADE, POST, PULL, Race
from engine.computer.matchup_odds import POINT_BLANK
from engine.core import orders as o
from engine.core.geometry import BEARINGS, Point
from engine.movement.deploying import LONG_RANGE
from engine.referee import rehearsed
from engine.timed_events import blockade_removals
from engine.victory.crossing import is_across

# What a defender adds to its worth:
IN_THE_WAY = 0.4  # by standing between a runner and the zone
MENACE = 1.8  # by being able to destroy a whole runner in a turn
OPENING = 1  # as a share, by being flung aside before the runners behind it have moved

# The timetable. Escorts are due some turns before the runners, to clear the way for them.
DELAYS = 0.25  # the share of its moves that a force expects to lose to the enemy and the crowd
HASTE = 0.25  # for each inch that a runner is behind time
ESCORT_HASTE = 0.02
ESCORTS_EARLY = 3  # turns

# Keeping together. In the last moves nobody waits.
STRAYING = 0.6  # for each inch that a force is out in front of the army
LEAD, TANKS_LEAD = 3, 9  # inches by which it may be, at no cost
LAGGING, TANKS_LAGGING = 0.12, 0.18  # and for each that it is behind the foremost unit on foot
SECOND_RANK = 4  # inches by which a unit on foot may be; a tank that lags blocks the way
LAST_MOVES = 3
WALKING_PACE = 6

PRECIOUS = 1.5  # how much more its own runners count, since nothing else can win the game
CAUTION = 0.8
BREACH_WITHIN = 20  # inches from the blockade, at which the army wants it out of the way
UNLOADS_WITHIN = 17  # inches of an enemy
LANES = (0, -4, 4)  # inches to either side, where a runner looks for a way past
GAPS = (0, -2.5, 2.5, -5, 5)  # and where its last dash does


class BreakThrough(Race):
    daring = 2

    def worth(self, foe: Foe) -> float:
        if not isinstance(foe, Force):
            return -BLOCKADE if self._shelters(foe) else BLOCKADE * self._worth_breaching(foe)
        if foe.side == self.attacker:
            return super().worth(foe) * (PRECIOUS if foe in self.runners else 1)
        hindrance = IN_THE_WAY * self._bars_the_way(foe) + MENACE * self._menace(foe)
        return super().worth(foe) + hindrance

    def caution(self, force: Force) -> float:
        """A runner that can go where it likes keeps out of harm's way."""
        free = force.flies or is_across(self.state, force.unit)
        return CAUTION if free and force in self.runners else 0

    def ground(self, force: Force, centre: Point) -> float:
        to_go = self.to_go(force, centre)
        haste = HASTE if force in self.runners else ESCORT_HASTE * (not force.is_battery)
        late, ahead = to_go - self._timetable(force), self._front(force) - to_go
        apart = STRAYING * max(ahead, 0) + self._lagging(force, to_go)
        return -PULL * to_go - haste * max(late, 0) - apart

    def onward(self, force: Force) -> list[o.Destination]:
        """By the compass first, since other units can then share the order."""
        start, edge = force.centre, self.zone.nearest(force.centre)
        if start == edge:
            return []
        bearing = start.bearing_to(edge)
        headings = [o.Heading(way) for way, angle in BEARINGS.items() if abs(angle - bearing) < 1]
        gate = self.zone.nearest(self.state.table.zone(self.attacker).centre)
        inside = min(math.dist(gate, self.zone.centre), POST + 1)
        return [*headings, *_abreast(gate, gate.bearing_to(self.zone.centre), inside, LANES)]

    def stride(self, force: Force) -> float:
        return self.to_go(force, force.centre) - self._front(force)

    def hurries(self, force: Force) -> bool:
        return force in self.runners

    def pinning(self, force: Force, foe: Foe) -> float:
        """A runner that starts a fight may spend its last turns in it."""
        if force not in self.runners or not isinstance(foe, Force):
            return 0
        across = is_across(self.state, force.unit)
        if across and self.moves_left == 1:
            return -math.inf  # it has won, unless it loses a fight
        if force.flies:
            return -self.worth(force) / (3 if across else 1)
        return 0 if self._bars_the_way(foe) else -self.worth(force) / 3

    def clearing(self, force: Force, foe: Foe) -> float:
        waiting = (each for each in self.runners if each is not force and each.may_move)
        if not (held_up := [runner for runner in waiting if self.survey.bars(foe, runner)]):
            return 0
        last_chance = sum(map(self.worth, held_up)) if self.moves_left == 1 else 0
        return OPENING * self.worth(foe) + last_chance

    def clinchers(self) -> Iterator[o.Order]:
        """In the last turn, whatever puts one more scoring unit in the zone."""
        for force in self.runners if self.moves_left == 1 else ():
            scorer = force.passengers[0] if force.passengers else force.unit
            if not force.fleeing and not is_across(self.state, scorer):
                for order in self._dashes(force):
                    after = rehearsed(self.state, order)
                    if after and is_across(after, after.units[scorer.id]):
                        yield order

    def unloads(self, transport: Force) -> bool:
        if is_across(self.state, transport.unit):
            return False
        if self.moves_left == 1:
            # Those who get out before it moves can still move and run themselves.
            return not transport.may_move or self.survey.is_barred(transport)
        if transport.stranded:
            # A tank that is only stunned is still the safest and the quickest way to travel.
            late = self.to_go(transport, transport.centre) > (self.moves_left - 1) * transport.speed
            return late or transport.immobile
        gaps = (math.dist(enemy.centre, transport.centre) for enemy in self.survey.theirs)
        arrived = min(gaps, default=math.inf) < UNLOADS_WITHIN
        return arrived and transport.may_move and transport not in self.runners

    def _dashes(self, force: Force) -> Iterator[o.Order]:
        """The orders that need no luck to take a force into the zone, if it is near enough."""
        leader = force.nearest_model(self.zone.nearest(force.centre))
        short, gate = self.zone.distance(leader.at) - leader.radius, self.zone.nearest(leader.at)
        spots = _abreast(gate, leader.at.bearing_to(gate), POST, GAPS)
        if force.may_move and short < force.pace:
            yield from (o.Move((force.id,), spot) for spot in spots)
        if force.passengers and short < POST:
            yield from (Disembark(force.passengers[0].id, spot) for spot in spots)
        if not force.may_move and short < force.reach["charge"]:
            yield from (order for order in force.assaults if isinstance(order, o.Charge))

    def _timetable(self, force: Force) -> float:
        """How far it may still have to go when this turn ends."""
        moves = self.moves_left - 1 - (0 if force in self.runners else ESCORTS_EARLY)
        return moves * force.speed * (1 - DELAYS)

    def _front(self, force: Force) -> float:
        """How near to the zone it may go this turn, and still be with the army."""
        if force.flies and force in self.runners:
            return 0
        # An army that dawdles is not waited for.
        line = min(self._main_body, (self.moves_left - LAST_MOVES) * WALKING_PACE)
        return line - (TANKS_LEAD if force.tank else LEAD)

    def _lagging(self, force: Force, to_go: float) -> float:
        behind = 0 if force.is_battery else to_go - self._foremost
        if force.tank:
            return TANKS_LAGGING * max(behind, 0)
        return LAGGING * max(behind - SECOND_RANK, 0)

    @cached_property
    def _foremost(self) -> float:
        """How far from the zone the first of those on foot is."""
        on_foot = (f for f in self.survey.ours if not (f.tank or f.flies or f.fleeing))
        return min((self.to_go(force, force.centre) for force in on_foot), default=math.inf)

    @cached_property
    def _main_body(self) -> float:
        """How far from the zone the middle of those on foot will be, once they have all moved."""
        places = sorted(
            self.to_go(force, force.centre) - force.may_move * force.speed
            for force in self.survey.ours
            if not (force.tank or force.fleeing or force.is_battery)
        )
        return places[(len(places) - 1) // 2] if places else 0

    def _shelters(self, blockade: Foe) -> bool:
        """Whether the blockade is still of more use as a screen against the enemy's long guns."""
        face, _ = blockade.nearest(self.state.table.zone(self.attacker).centre)
        far_off = self._main_body - self.zone.distance(face) > BREACH_WITHIN
        outranged = any(enemy.reach["range"] >= LONG_RANGE for enemy in self.survey.theirs)
        return far_off and outranged and self.moves_left > 2 * LAST_MOVES

    def _worth_breaching(self, blockade: Foe) -> bool:
        """Not if it is about to fall anyway, and holds nobody up till then."""
        removals = blockade_removals(self.state.scenario)
        falls_now = any(each.turn == self.state.turn for each in removals)
        return not falls_now or any(self.survey.bars(blockade, each) for each in self.survey.ours)

    def _bars_the_way(self, enemy: Force) -> bool:
        """Whether it stands out in front of its zone and ahead of a runner, or right before one."""
        out = any(self.zone.distance(model.at) for model in enemy.models)
        behind = self.zone.distance(enemy.centre)
        return any(
            (out and self.zone.distance(runner.centre) > behind) or self.survey.bars(enemy, runner)
            for runner in self.runners
        )

    def _menace(self, enemy: Force) -> float:
        """The share of the stoutest runner that it could destroy in a turn."""
        if enemy.fleeing:
            return 0
        runner = max(self.runners, key=lambda force: (not force.tank, force.wounds))
        matchup = ForceMatchup(self.survey.rules, enemy, runner)
        return max(matchup.fire(POINT_BLANK).harm, matchup.fight.harm) / runner.wounds


def _abreast(gate: Point, ahead: float, inside: float, asides: tuple[float, ...]) -> list[o.Spot]:
    """Places side by side, so far beyond a point."""
    middle = gate.along(ahead, inside)
    return [o.Spot(middle.along(ahead + 90, aside).rounded()) for aside in asides]
