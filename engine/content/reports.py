"""What an army or a scenario is, in lines of plain text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from engine import setup
from engine.content.library import muster_alone
from engine.core.army import Army, UnitEntry
from engine.core.geometry import Rect
from engine.core.onlooker import scene_of
from engine.core.prose import count, inches
from engine.core.scenario import Scenario
from engine.core.scene import Scene
from engine.core.sides import SIDES, named
from engine.core.state import State
from engine.core.table import SQUARE, Table
from engine.core.victory import victory_of
from engine.offloading import offloaded
from engine.rulesets import rules_of
from engine.timed_events import events_in_words

INDENT = "  "
DIFFERENCES = "Warnings: what will play differently"
ONE_MESSAGE = 1800  # characters, which leaves Discord room for a line of its own and for escapes
TERRAIN_SIGNS = {"wood": "T", "ruin": "R", "crater": "o", "barricade": "+", "marsh": "m"}


class Appraisal(NamedTuple):
    """What an army costs by the formula."""

    points: int
    warning: str  # if it claims far less


@offloaded
def appraise(army: Army, scenarios: Iterable[Scenario] = ()) -> Appraisal:
    """`scenarios` are as for `import_army`."""
    return _appraised(army, muster_alone(army, scenarios))


def _appraised(army: Army, mustered: State) -> Appraisal:
    rules = rules_of(mustered)
    points = rules.army_price(list(mustered.living()))
    return Appraisal(points, rules.price_warning(army, points))


@offloaded
def army_report(army: Army, scenarios: Iterable[Scenario] = ()) -> list[str]:
    """The army as it will play. `scenarios` are as for `import_army`."""
    state = muster_alone(army, scenarios)
    return [*_army_heading(army, state), *_units(state)]


@offloaded
def import_report(
    army: Army, warnings: Sequence[str], scenarios: Iterable[Scenario] = (), more: str = ""
) -> list[str]:
    """What will play differently from the table, and then as much of the army as there is room for.

    `more` tells the reader where to see the rest. Without it, nothing is left out.
    """
    state = muster_alone(army, scenarios)
    lines = _army_heading(army, state)
    if warnings:
        lines += ["", DIFFERENCES, *(f"• {warning}" for warning in warnings), ""]
    in_brief = [
        f"{unit.title}: {', '.join([count(unit.size, 'model'), *unit.traits])}"
        for unit in state.living()
    ]
    for units in (list(_units(state)), [*in_brief, more]):
        if not more or len("\n".join([*lines, *units])) <= ONE_MESSAGE:
            return [*lines, *units]
    return [*lines, more]


def _army_heading(army: Army, state: State) -> list[str]:
    models = sum(unit.size for unit in state.living())
    facts = [f"{army.rules} rules", count(len(army.unit), "unit"), count(models, "model")]
    facts += [f"{army.points:,} points"] * bool(army.points)
    price = _appraised(army, state)
    facts += [f"{price.points:,} points by the formula"] * (price.points != army.points)
    return [
        f"{army.name}: {', '.join(facts)}",
        *[f"⚠️ {price.warning}"] * bool(price.warning),
        *[army.about] * bool(army.about),
        *[f"{army.extra_points:,} of its points buy no unit."] * bool(army.extra_points),
    ]


def army_summary(
    army: Army, scenarios: Iterable[Scenario] = (), warnings: Iterable[str] = ()
) -> dict[str, Any]:
    """As `army_report`, in values for JSON."""
    state = muster_alone(army, scenarios)
    price = _appraised(army, state)
    units = [
        {
            "name": unit.name,
            "points": unit.points,
            "formula_points": rules_of(state).price(unit),
            "models": unit.size,
            "traits": list(unit.traits if entry.model else ()),  # a squad's are its scenario's
            "joins": entry.joins,
            "rides": entry.rides,
            "profiles": to_builtins(entry.model),
        }
        for entry, unit in zip(army.unit, state.living(), strict=True)
    ]
    return {
        "name": army.name,
        "rules": army.rules,
        "points": army.points,
        "formula_points": price.points,
        "underpriced": bool(price.warning),
        "units": units,
        "warnings": list(filter(None, (price.warning, *warnings))),
    }


def scenario_report(scenario: Scenario) -> list[str]:
    state, table = _before_play(scenario), scenario.table
    lines = [f"{scenario.name}: {scenario.rules} rules", *[scenario.about] * bool(scenario.about)]
    size = f"{inches(table.width)} by {inches(table.depth)}"
    lines.append(f"Table: {size}, {table.squares_of(table.area)}")
    lines += [f"{side.title()}'s zone: {_area(table, table.zone(side))}" for side in SIDES]
    for kind, areas in (("Lava", table.lava), ("Wall", table.walls), ("Bridge", table.bridges)):
        lines += [f"{kind}: {_area(table, area)}" for area in areas]
    lines += [
        f"Cover, {shelter.save}+ against shooting: {_area(table, shelter.area)}"
        for shelter in scenario.shelters
        if not shelter.screens
    ]
    for piece in table.terrain:
        effects = piece.effects(saves=state.ledger.cover_saves)
        lines.append(f"{piece.kind.title()}: {_area(table, piece.area)}; {effects}")
    if scenario.house.get("terrain", "none") != "none":
        lines.append("More terrain is scattered for each game.")
    if blockade := scenario.blockade:
        whose = f"{blockade.side}'s, armour {blockade.armour}"
        lines.append(f"Blockade: {_area(table, blockade.area)}; {whose}")
    lines += events_in_words(scenario)
    lines += _units(state) if scenario.units else _armies(scenario)
    lines.append(f"{scenario.first.title()} plays first in each turn.")
    if (scenario.turn, scenario.opening_side) != (1, scenario.first):
        lines.append(f"Play starts with {scenario.opening_side}'s turn {scenario.turn}.")
    house = ", ".join(f"{key}={value}" for key, value in state.scenario.house.items())
    return [*lines, f"House rules: {house}", named(victory_of(scenario).how_to_win(state))]


def scenario_scene(scenario: Scenario) -> Scene:
    """The table before any army is on it, with only the units that the scenario places."""
    return replace(scene_of(_before_play(scenario), headline=scenario.name), waiting=None)


def scenario_map(scenario: Scenario) -> list[str]:
    """The table for a terminal: four characters by two to a square, and a key."""
    table, blockade = scenario.table, scenario.blockade
    markers = victory_of(scenario).markers(_before_play(scenario))
    last = table.area.grown(-0.1)  # so that one on the edge is in a character of the map
    flags = [Rect(x, y, x + 0.01, y + 0.01) for x, y in (last.nearest(m.at) for m in markers)]
    layers: list[tuple[str, str, Sequence[Rect]]] = [
        ("*", "objective", flags),
        ("X", "blockade", [blockade.area] if blockade else []),
        ("#", "wall", table.walls),
        ("~", "lava", table.lava),
        *(
            (sign, kind, [piece.area for piece in table.terrain if piece.kind == kind])
            for kind, sign in TERRAIN_SIGNS.items()
        ),
        ("=", "bridge", table.bridges),
        ("w", "west's zone", [table.west_zone]),
        ("e", "east's zone", [table.east_zone]),
    ]

    def sign(x: int, y: int) -> str:
        covering = (
            sign
            for sign, _, areas in layers
            for area in areas
            if area.x0 < x + 1 and x < area.x1 and area.y0 < y + 2 and y < area.y1
        )
        return next(covering, ".")

    lines = [("    " + "".join(f"{column:{SQUARE}}" for column in table.columns)).rstrip()]
    for y in range(0, round(table.depth), 2):
        label = "" if y % SQUARE else y // SQUARE + 1
        lines.append(f"{label:>2} " + "".join(sign(x, y) for x in range(round(table.width))))
    return [*lines, "   " + "  ".join(f"{sign} {name}" for sign, name, areas in layers if areas)]


def _before_play(scenario: Scenario) -> State:
    scenario = setup.with_house(scenario, {})
    if scenario.units:
        return replace(setup.position(scenario), turn=scenario.turn, side=scenario.opening_side)
    return setup.unchecked_army(scenario, "west", Army(name="", rules=scenario.rules, unit=()))


def _area(table: Table, area: Rect) -> str:
    return f"x {area.x0:g}–{area.x1:g}, y {area.y0:g}–{area.y1:g}, {table.squares_of(area)}"


def _units(state: State) -> Iterator[str]:
    for unit in state.living():
        yield f"{unit.title} ({unit.side})" if state.scenario.units else unit.title
        yield from (INDENT + named(line) for line in rules_of(state).describe(state, unit))


def _armies(scenario: Scenario) -> Iterator[str]:
    limits = [count(scenario.squads, "squad")] if scenario.squads else []
    limits += [f"at most {scenario.points:,} points"] if scenario.points is not None else []
    yield f"Armies: {', '.join(limits) or 'of any size'}; {scenario.deploys_first} deploys first"
    for side in SIDES:
        yield f"{side.title()}'s default army: {scenario.armies.get(side, 'none')}"
    for word in scenario.squad_types:
        squad = Army(name="", rules=scenario.rules, unit=(UnitEntry(type=word),))
        state = setup.unchecked_army(scenario, "west", squad)
        yield f"Squad type {word}:"
        yield from (INDENT + line for line in rules_of(state).describe(state, state.units[1]))
