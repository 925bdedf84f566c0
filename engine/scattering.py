"""Scatters terrain for the house rule `terrain`, the same for both sides.

Pieces come in pairs, each the other turned half way round the middle of the open ground. They keep
a lane's width from one another and from all that stops a move, so that there is always a way
between them that nothing slows.
"""

import random
from collections.abc import Iterator
from itertools import cycle, islice, pairwise, product

from msgspec.structs import replace

from engine.core.geometry import Point, Rect, box_of
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.table import Terrain, TerrainKind
from engine.movement.ground import overlap
from engine.offloading import offloaded

# So many square inches of open ground get a pair of pieces, up to so many pairs.
DENSITY = {"light": (240, 4), "heavy": (120, 8)}
# The least and the most that a piece measures, across the way to the enemy and along it.
SIZES: dict[TerrainKind, tuple[tuple[int, int], tuple[int, int]]] = {
    "wood": ((4, 6), (3, 5)),
    "ruin": ((3, 5), (3, 4)),
    "crater": ((3, 4), (3, 4)),
    "barricade": ((4, 6), (1, 1)),
    "marsh": ((3, 6), (3, 5)),
}
ON_PAVING: tuple[TerrainKind, ...] = ("ruin", "crater", "barricade")  # nothing grows on a bridge
LANE = 2  # inches
VERGE = 0.5  # what a piece keeps from a zone, from the table's edge, and if it slows nobody
TRIES = 120  # places, for each pair
LAYOUTS = 6  # of which the first that holds every pair is taken, or else the fullest


@offloaded
def scattered(scenario: Scenario, seed: str) -> Scenario:
    """With the layout that follows from the seed, in place of any that was scattered before."""
    own = tuple(piece for piece in scenario.table.terrain if not piece.scattered)
    scenario = replace(scenario, table=replace(scenario.table, terrain=own))
    if (setting := str(scenario.house.get("terrain"))) not in DENSITY:
        return scenario
    ground, chance = _OpenGround(scenario), random.Random(f"terrain {seed}")
    share, most = DENSITY[setting]
    pairs = min(max(round(ground.square_inches / share), 1), most)
    best: list[Terrain] = []
    for _ in range(LAYOUTS if ground.square_inches else 0):
        if len(best := max(best, ground.layout(pairs, chance), key=len)) == 2 * pairs:
            break
    if not best:
        raise BadSetup(
            f"{scenario.name} has too little open ground outside its zones for terrain={setting}. "
            "Play it with terrain=none."
        )
    return replace(scenario, table=replace(scenario.table, terrain=(*own, *best)))


class _OpenGround:
    """All that is outside the zones, the lava and the walls."""

    def __init__(self, scenario: Scenario) -> None:
        self._table = table = scenario.table
        self._zones = (table.west_zone, table.east_zone)
        self._solid = (
            *table.blocks_moves,
            *([scenario.blockade.area] if scenario.blockade else []),
        )
        taken = (*self._zones, *table.blocks_moves)
        xs = sorted({x for area in (table.area, *taken) for x in (area.x0, area.x1)})
        ys = sorted({y for area in (table.area, *taken) for y in (area.y0, area.y1)})
        cells = (Rect(x0, y0, x1, y1) for (x0, x1), (y0, y1) in product(pairwise(xs), pairwise(ys)))
        free = [cell for cell in cells if not any(area.holds(cell.centre) for area in taken)]
        self.square_inches = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in free)
        self._bounds = box_of((x, y, 0) for cell in free for x, y in (cell[:2], cell[2:]))

    def layout(self, pairs: int, chance: random.Random) -> list[Terrain]:
        """Each kind is used before any is used again, and one that finds no room is passed over."""
        pieces: list[Terrain] = []
        kinds = chance.sample(list(SIZES), len(SIZES))
        kinds.sort(key=lambda kind: kind == "marsh" and pairs == 1)  # a lone pair gives cover
        for kind in islice(cycle(kinds), pairs * 2 + len(kinds)):
            if len(pieces) < 2 * pairs:
                pieces += next(self._pairs(kind, pieces, chance), ())
        return pieces

    def _pairs(
        self, kind: TerrainKind, laid: list[Terrain], chance: random.Random
    ) -> Iterator[tuple[Terrain, Terrain]]:
        x0, y0, x1, y1 = self._bounds
        others = [piece.area for piece in (*self._table.terrain, *laid)]
        for _ in range(TRIES):
            across, along = (chance.randint(*span) for span in SIZES[kind])
            along = across if kind == "crater" else along
            x, y = chance.uniform(x0, x1 - along), chance.uniform(y0, y1 - across)
            x, y = round(2 * x) / 2, round(2 * y) / 2
            far = Point(x0 + x1 - x, y0 + y1 - y).rounded()
            one, twin = (
                Terrain.usual(kind, area, scattered=True)
                for area in (
                    Rect(x, y, x + along, y + across),
                    Rect(far.x - along, far.y - across, *far),
                )
            )
            if self._has_room(one, [*others, twin.area]) and self._has_room(twin, others):
                yield one, twin

    def _has_room(self, piece: Terrain, others: list[Rect]) -> bool:
        area, table = piece.area, self._table
        paving = () if piece.kind in ON_PAVING else table.bridges
        keeps = (
            (others, LANE),
            (self._solid, LANE if piece.difficult else VERGE),
            (self._zones, VERGE),
            (paving, 0),
        )
        # A piece that took up the table's whole depth would leave no way round.
        deep = piece.difficult and max(area.y0, table.depth - area.y1) < LANE
        if deep or area.cut_to(table.area.grown(-VERGE)) != area:
            return False
        return not any(overlap(area, each, gap) for things, gap in keeps for each in things)
