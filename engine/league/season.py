"""A league's fixtures and results so far, and what follows from them: its table and its winner."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from engine.core.sides import Winner

LeagueFormat = Literal["round-robin", "swiss", "knockout"]

WIN, DRAW = 3, 1  # points for a game
TIE_BREAKS = "opponents' points, the games between those tied, wins, and the seed"


class Fixture(NamedTuple):
    """One game of a pairing, or a bye. One with a result and no game was not played."""

    round: int
    board: int  # which pairing of the round, from 0
    leg: int  # which game of the pairing, from 0
    west: int
    east: int | None  # none for a bye
    result: Winner | None = None
    game: int | None = None

    @property
    def seeds(self) -> tuple[int, ...]:
        return (self.west,) if self.east is None else (self.west, self.east)

    def points_of(self, seed: int) -> int:
        if self.result == "draw":
            return DRAW
        return WIN if self.result == ("west" if seed == self.west else "east") else 0


Pairing = Sequence[Fixture]


class Placing(NamedTuple):
    """An entrant's line in the table."""

    seed: int
    points: int
    opposition: int  # the points of each opponent that they have met, added up
    won: int
    drawn: int
    lost: int
    byes: int


class Season(NamedTuple):
    format: LeagueFormat
    size: int  # the entrants are the seeds from 1 to this
    rounds: int
    legs: int = 1  # the games in a pairing
    dropped: frozenset[int] = frozenset()
    fixtures: tuple[Fixture, ...] = ()  # in order

    @property
    def round(self) -> int:
        """The latest round that has been paired."""
        return self.fixtures[-1].round if self.fixtures else 0

    @property
    def active(self) -> list[int]:
        return [seed for seed in range(1, self.size + 1) if seed not in self.dropped]

    @property
    def undecided(self) -> list[Fixture]:
        return [each for each in self.fixtures if not each.result]

    @property
    def has_another_round(self) -> bool:
        return self.round < self.rounds and (self.format == "knockout" or len(self.active) > 1)

    def up_to(self, last_round: int) -> "Season":
        return self._replace(fixtures=tuple(f for f in self.fixtures if f.round <= last_round))

    def pairings(self, number: int) -> list[Pairing]:
        """Those of one round, by board."""
        boards: defaultdict[int, list[Fixture]] = defaultdict(list)
        for fixture in self.fixtures:
            if fixture.round == number:
                boards[fixture.board].append(fixture)
        return list(boards.values())

    def pairing(self, number: int, board: int) -> Pairing:
        """The games on one board of a round. There are none until it is paired."""
        return [each for each in self.fixtures if (each.round, each.board) == (number, board)]

    def is_tied(self, pairing: Pairing) -> bool:
        """Whether a knockout's pairing is level after its regular games, with both still in."""
        regular, in_it = pairing[: self.legs], self.dropped.isdisjoint(pairing[0].seeds)
        played = all(each.result and each.east for each in regular)
        return self.format == "knockout" and in_it and played and not _ahead(regular)

    def needs_replay(self, pairing: Pairing) -> bool:
        """A tie is played again once at most."""
        return len(pairing) == self.legs and self.is_tied(pairing)

    def through(self, pairing: Pairing) -> int:
        """Who wins a knockout's pairing: on points, then by the replay, then the better seed.

        A drop-out loses a tie, unless they had gone through before they dropped out.
        """
        went_on = {seed for later in self.pairings(pairing[0].round + 1) for seed in later[0].seeds}
        by_seed = min(pairing[0].seeds, key=lambda s: (s not in went_on, s in self.dropped, s))
        return _ahead(pairing[: self.legs]) or _ahead(pairing) or by_seed

    def table(self) -> list[Placing]:
        """Everybody from the first down, by points and `TIE_BREAKS`. Drop-outs come last."""
        games: dict[int, list[Fixture]] = {seed: [] for seed in range(1, self.size + 1)}
        byes = Counter(each.west for each in self.fixtures if each.east is None)
        for fixture in self.fixtures:
            for seed in fixture.seeds if fixture.result and fixture.east else ():
                games[seed].append(fixture)
        points = {s: _points(s, own) + byes[s] * self.bye_points for s, own in games.items()}

        def placing(seed: int) -> Placing:
            tally = Counter(each.points_of(seed) for each in games[seed])
            met = {(f.round, rival) for f in games[seed] for rival in f.seeds if rival != seed}
            faced = sum(points[rival] for _, rival in met)
            return Placing(seed, points[seed], faced, tally[WIN], tally[DRAW], tally[0], byes[seed])

        rows = {seed: placing(seed) for seed in games}
        level = {s: (s in self.dropped, -row.points, -row.opposition) for s, row in rows.items()}

        def order(row: Placing) -> tuple[object, ...]:
            mutual = (f for f in games[row.seed] if len({level[seed] for seed in f.seeds}) == 1)
            return level[row.seed], -_points(row.seed, mutual), -row.won, row.seed

        return sorted(rows.values(), key=order)

    @property
    def bye_points(self) -> int:
        """A bye is worth its games won, unless everybody gets as many."""
        even_handed = self.format == "round-robin" and self.rounds % rounds_to_meet(self.size) == 0
        return 0 if even_handed else WIN * self.legs

    def winner(self) -> int | None:
        """Who has won, if the league ends here."""
        if self.format == "knockout":
            finals = [f for f in self.pairings(self.rounds) if all(each.result for each in f)]
            best = [self.through(final) for final in finals]
        else:
            played = any(each.result and each.east for each in self.fixtures)
            best = [row.seed for row in self.table()[:1] if played]
        return next((seed for seed in best if seed not in self.dropped), None)


def rounds_to_meet(size: int) -> int:
    """How many rounds it takes for everybody to meet everybody."""
    return max(size + size % 2 - 1, 1)


def rounds_for(kind: LeagueFormat, size: int, asked: int) -> int:
    """How many rounds a league has. With 0, none in particular was asked for."""
    halvings = (size - 1).bit_length()
    if kind == "round-robin":
        return asked or rounds_to_meet(size)
    return min(asked, rounds_to_meet(size)) if asked and kind == "swiss" else halvings


def _points(seed: int, fixtures: Iterable[Fixture]) -> int:
    return sum(each.points_of(seed) for each in fixtures)


def _ahead(pairing: Pairing) -> int | None:
    points = {seed: _points(seed, pairing) for seed in pairing[0].seeds}
    best = [seed for seed in points if points[seed] == max(points.values())]
    return best[0] if len(best) == 1 else None
