"""Pairs a league's next round, in each format. The same results always give the same pairings."""

from collections import Counter
from itertools import combinations

from engine.league.season import Fixture, Pairing, Season, rounds_to_meet
from engine.offloading import offloaded

Pair = tuple[int, int | None]  # west and east; with no east, a bye

BYE = 0  # stands for nobody, in a Swiss matching
MOST_UNEVEN = 2  # how many more games a Swiss entrant should have on one side than on the other
PRIORITY = 10**8  # each fault of a Swiss pairing outweighs any sum of the lesser ones


@offloaded
def next_round(season: Season) -> list[Fixture]:
    pairs = {"round-robin": _round_robin, "swiss": _swiss, "knockout": _knockout}[season.format]
    number, fixtures = season.round + 1, []
    for board, (west, east) in enumerate(pairs(season)):
        fixtures.append(Fixture(number, board, 0, west, east, None if east else "west"))
        if east and season.legs == 2:
            fixtures.append(return_game(fixtures[-1:]))
    return fixtures


def return_game(pairing: Pairing) -> Fixture:
    """One more game of a pairing, with the sides swapped."""
    last = pairing[-1]
    assert last.east
    return Fixture(last.round, last.board, last.leg + 1, last.east, last.west)


def _round_robin(season: Season) -> list[Pair]:
    """All but one sit in a circle that turns each round. A second lap swaps the sides."""
    circle = rounds_to_meet(season.size)
    lap, turn = divmod(season.round, circle)
    facing = [((turn + n) % circle + 1, (turn - n) % circle + 1) for n in range(1, circle // 2 + 1)]
    pairs: list[Pair] = [(a, b) if (n + lap) % 2 else (b, a) for n, (a, b) in enumerate(facing)]
    if season.size % 2:
        return [*pairs, (turn + 1, None)]
    return [*pairs, (turn + 1, season.size) if (turn + lap) % 2 else (season.size, turn + 1)]


def _knockout(season: Season) -> list[Pair]:
    """The best seeds get the byes, all in the first round, and meet as late as they can."""
    if season.round:
        left = [season.through(each) for each in season.pairings(season.round)]
    else:
        left = [1]
        while len(left) < season.size:
            left = [each for seed in left for each in (seed, 2 * len(left) + 1 - seed)]
    sides = SidesPlayed(season)
    pairs = zip(left[::2], left[1::2], strict=True)
    return [sides.seat(a, b) if b <= season.size else (a, None) for a, b in pairs]


def _swiss(season: Season) -> list[Pair]:
    """The matching with the least faults. The bye goes low in the table, and to nobody twice."""
    import networkx  # slow to load, so only the worker that pairs a round does

    table = [row for row in season.table() if row.seed not in season.dropped]
    place = {row.seed: number for number, row in enumerate(table)} | {BYE: len(table)}
    points = {row.seed: row.points for row in table} | {BYE: table[-1].points}
    met = Counter(frozenset(each.seeds) for each in season.fixtures)
    sides = SidesPlayed(season)

    def cost(a: int, b: int) -> int:
        faults = (
            met[frozenset((a, b))],
            sides.clash(a, b) >= MOST_UNEVEN,
            (points[a] - points[b]) ** 2,
            sides.clash(a, b),
            (place[a] - place[b]) ** 2,
        )
        return sum(fault * PRIORITY**rank for rank, fault in enumerate(reversed(faults)))

    possible = list(combinations((row.seed for row in table), 2))
    if len(table) % 2:
        fewest = min(row.byes for row in table)
        possible += [(row.seed, BYE) for row in table if row.byes == fewest]
    graph = networkx.Graph((a, b, {"weight": cost(a, b)}) for a, b in possible)
    matched = [sorted(pair, key=place.__getitem__) for pair in networkx.min_weight_matching(graph)]
    matched.sort(key=lambda pair: (pair[1] == BYE, place[pair[0]]))
    return [(a, None) if b == BYE else sides.seat(a, b) for a, b in matched]


class SidesPlayed:
    """Which sides each entrant has had, and so which they are due."""

    def __init__(self, season: Season) -> None:
        self._excess: Counter[int] = Counter()  # games as west, less games as east
        self._last: Counter[int] = Counter()
        for fixture in season.fixtures:
            for seed, side in zip(fixture.seeds, (1, -1), strict=True) if fixture.east else ():
                self._excess[seed] += side
                self._last[seed] = side

    def seat(self, a: int, b: int) -> Pair:
        """West is whoever has had it less, or else whoever did not have it last."""
        west, east = sorted((a, b), key=lambda seed: (self._excess[seed], self._last[seed]))
        return west, east

    def clash(self, a: int, b: int) -> int:
        """By how many games both are due the same side."""
        first, second = self._excess[a], self._excess[b]
        return min(abs(first), abs(second)) if first * second > 0 else 0
