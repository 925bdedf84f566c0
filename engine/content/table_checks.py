"""Checks that a scenario's rectangles make a table."""

from msgspec.structs import replace

from engine.content.validation import Faults
from engine.core.geometry import EPSILON, Rect
from engine.core.prose import inches
from engine.core.scenario import Scenario
from engine.core.sides import SIDES
from engine.core.table import Table

THINNEST = 0.25


def sound_layout(scenario: Scenario, faults: Faults) -> Scenario:
    """Note every fault, and return the scenario without the terrain that had one.

    Raises BadSetup if a zone is unsound, since nothing more can be checked then.
    """
    table, blockade = scenario.table, scenario.blockade

    def sound(place: str, area: Rect) -> bool:
        if fault := _fault(area, table):
            faults.add(place, fault)
        return not fault

    zones = [sound(f"zones, {side}", table.zone(side)) for side in SIDES]
    fixtures = {
        kind: {n: area for n, area in enumerate(areas, 1) if sound(f"table, {kind} {n}", area)}
        for kind, areas in table.fixtures.items()
    }
    if blockade and not sound("blockade", blockade.area):
        blockade = None

    def lava_under(area: Rect) -> int | None:
        return next((n for n, lava in fixtures["lava"].items() if _meet(area, lava)), None)

    terrain = {n: it for n, it in enumerate(table.terrain, 1) if sound(f"terrain {n}", it.area)}
    for number, piece in terrain.items():
        if under := lava_under(piece.area):
            squares = table.squares_of(piece.area.cut_to(fixtures["lava"][under]))
            fault = f"This {piece.kind} lies on lava {under} in {squares}. Move it to solid ground."
            faults.add(f"terrain {number}", fault)
    for number, bridge in fixtures["bridges"].items():
        if under := lava_under(bridge):
            faults.add(
                f"table, bridges {number}",
                f"It lies on lava {under}, which would burn whoever steps there. "
                "Give the lava as pieces on either side of the bridge.",
            )
    if not all(zones):
        faults.refuse_if_any()
    if _meet(table.west_zone, table.east_zone):
        faults.add("zones", "The two zones overlap. Each side needs ground of its own.")
    elif table.west_zone.centre.x > table.east_zone.centre.x:
        faults.add("zones", "West's zone lies east of east's. x runs from the west edge.")
    kept = {kind: tuple(areas.values()) for kind, areas in fixtures.items()}
    table = replace(table, **kept, terrain=tuple(terrain.values()))
    return replace(scenario, table=table, blockade=blockade)


def _fault(area: Rect, table: Table) -> str:
    for axis, low, high, size, word in (
        ("x", area.x0, area.x1, table.width, "wide"),
        ("y", area.y0, area.y1, table.depth, "deep"),
    ):
        written = f"{axis} = [{low:g}, {high:g}]"
        if high < low:
            return f"{written} is backwards. Write the smaller number first."
        if low < 0 or high > size:
            return f"{written} is off the table, which is {inches(size)} {word}."
        if high - low < THINNEST - EPSILON:
            return f'{written} is too small. The least is {THINNEST}".'
    return ""


def _meet(one: Rect, another: Rect) -> bool:
    """Whether they share ground, and not only an edge."""
    x0, y0, x1, y1 = one.cut_to(another)
    return min(x1 - x0, y1 - y0) > EPSILON
