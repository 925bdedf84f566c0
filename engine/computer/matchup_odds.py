"""What one kind of model does to another, learned from the referee on a practice table.

Planning a move takes hundreds of odds for positions that do not exist yet, and the exact odds of
two big units are slow. So the computer sets a few models of each kind face to face, asks for
those odds, and remembers them. The answer depends on the question alone, not on any game.
"""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.battle.bridge.shunt import Shunt
from engine.core import orders as o
from engine.core.dice import SeededDice
from engine.core.geometry import Point, Rect
from engine.core.odds import Odds, Tally
from engine.core.parts import Status
from engine.core.play import Play
from engine.core.profiles import Profile, SquadType
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.core.special_rules import Trait
from engine.core.state import State
from engine.core.table import Blockade, Table, Terrain
from engine.core.units import Model, Unit
from engine.referee import accepted, rehearsed
from engine.rulesets import rules_named, rules_of
from engine.victory import PLAIN_VICTORY

# A vehicle that is damaged but not wrecked counts as this much of a wreck.
PART_WRECK = 0.3

POINT_BLANK = 6  # for a weapon that lists no range, such as a flame
CLOSE_RANGE = 12  # within which guns tend to do better than at their full range
WIDTH, DEPTH, ROAD = 400, 60, 12
FRONT = Point(WIDTH / 2, DEPTH / 2)  # of the attackers' rank
OPEN_GROUND = Table(
    width=WIDTH,
    depth=DEPTH,
    west_zone=Rect(0, 0, 1, DEPTH),
    east_zone=Rect(WIDTH - 1, 0, WIDTH, DEPTH),
)
_NORTH, _SOUTH = FRONT.y - ROAD / 2, FRONT.y + ROAD / 2
BRIDGE = replace(
    OPEN_GROUND,
    lava=(Rect(1, 0, WIDTH - 1, _NORTH), Rect(1, _SOUTH, WIDTH - 1, DEPTH)),
    bridges=(Rect(1, _NORTH, WIDTH - 1, _SOUTH),),
)


class ExpectedLosses(NamedTuple):
    """On average: the target's wounds or wrecks, and the attacker's own models."""

    harm: float = 0
    cost: float = 0


def expected_losses(odds: Odds) -> list[ExpectedLosses]:
    """One for each defence that the target can choose: a Parry first, where there is a choice."""
    means = {outlook.label: outlook.mean for outlook in odds.outlooks}
    if Tally.KILLS_IF_PARRIED in means:
        defences = [ExpectedLosses(means[Tally.KILLS_IF_PARRIED])]
        if (kills := means.get(Tally.KILLS_IF_COUNTERED)) is not None:
            defences.append(ExpectedLosses(kills, means[Tally.LOSSES_IF_COUNTERED]))
        return defences
    if Tally.WRECKED in means:
        harm = (1 - PART_WRECK) * means[Tally.WRECKED] + PART_WRECK * means[Tally.DAMAGED]
    else:
        harm = means.get(Tally.WOUNDS, means.get(Tally.KILLS, 0))
    return [ExpectedLosses(harm, means.get(Tally.LOSSES, 0))]


class RulesInPlay(NamedTuple):
    name: str
    house: tuple[tuple[str, str | int], ...]


class Rank(Struct, frozen=True, cache_hash=True):
    """A row of like models, fresh and unhurt."""

    profile: Profile
    models: int
    traits: tuple[Trait, ...]
    squad: SquadType | None
    status: type[Status]


Dummy = Rank | int  # a number is the armour of a blockade


@lru_cache(maxsize=1024)
def ranges_of(rank: Rank) -> tuple[float, ...]:
    """The ranges at which its fire changes, the shortest first. Odds are asked once in each."""
    guns = [weapon for weapon in rank.profile.weapons if weapon.kind != "melee"]
    ranges = {gun.range or POINT_BLANK for gun in guns}
    ranges |= {gun.least_range for gun in guns if gun.least_range}
    if rank.squad and rank.squad.range:
        ranges.add(rank.squad.range)
    if any(far > CLOSE_RANGE for far in ranges):
        ranges.add(CLOSE_RANGE)
    return tuple(sorted(ranges))


@lru_cache(maxsize=16_384)
def matchup_odds(
    rules: RulesInPlay,
    verb: type[o.Assault],
    ours: Rank,
    theirs: Dummy,
    gap: float,
    moved: float = 0,
    *,
    cover: int | None = None,
) -> ExpectedLosses | None:
    """The losses of an attack across a gap after moving so far, or None if it is not allowed."""
    table = BRIDGE if verb is Shunt else OPEN_GROUND
    if cover:
        table = replace(table, terrain=(Terrain("crater", table.area, cover, difficult=False),))
    state = _face_to_face(rules, table, ours, theirs, gap, moved)
    if moved:
        if not (after := rehearsed(state, o.Move((1,), o.Heading("east", moved)))):
            return None
        state = after
    order = verb(1, "blockade" if isinstance(theirs, int) else 11)
    if not accepted(state, order):
        return None
    return min(
        expected_losses(rules_of(state).odds(state, order)),
        key=lambda losses: losses.harm - losses.cost,
    )


def _face_to_face(
    rules: RulesInPlay, table: Table, ours: Rank, theirs: Dummy, gap: float, moved: float
) -> State:
    scenario = Scenario(
        name="Practice",
        rules=rules.name,
        table=table,
        victory=PLAIN_VICTORY,
        house=dict(rules.house),
    )
    units = [_unit(1, "west", ours, FRONT.x - moved - ours.profile.base / 2)]
    blockade = None
    if isinstance(theirs, int):
        area = Rect(FRONT.x + gap, 0, FRONT.x + gap + 1, DEPTH)
        blockade = Blockade(area=area, armour=theirs, side="east")
        # The game would be over if the blockade's side had nobody left.
        units.append(_unit(11, "east", ours, WIDTH - ours.profile.base))
    else:
        units.append(_unit(11, "east", theirs, FRONT.x + gap + theirs.profile.base / 2))
    state = State(
        scenario=scenario,
        units={unit.id: unit for unit in units},
        ledger=rules_named(rules.name).new_ledger(scenario, units),
        turn=1,
        side="west",
        last_turn=1,
        blockade=blockade,
    )
    play = Play(state, SeededDice(0))
    rules_of(state).begin_turn(play)
    return play.state


def _unit(number: int, side: Side, rank: Rank, x: float) -> Unit:
    profile, pitch = rank.profile, rank.profile.base + 0.25
    places = (Point(x, FRONT.y + (n - (rank.models - 1) / 2) * pitch) for n in range(rank.models))
    return Unit(
        id=number,
        side=side,
        name=profile.name,
        models=tuple(
            Model(number, n, profile, profile.w, at.rounded()) for n, at in enumerate(places, 1)
        ),
        size=rank.models,
        status=rank.status(),
        facing=90 if side == "west" else 270,
        traits=rank.traits,
        squad=rank.squad,
    )
