"""Whole seasons with random results and drop-outs hold the rules of each format."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.league.pairing import next_round
from engine.league.season import Fixture, Season, rounds_for, rounds_to_meet

quickly = settings(max_examples=40, derandomize=True, deadline=None, database=None)
luck = st.integers(0, 10**6)
legs = st.sampled_from([1, 2])


def played(kind, size, seed=0, legs=1, rounds=0, dropping=0.0):
    """Each round, with the season as it stood when that was paired; then the season at its end."""
    chance, paired = random.Random(seed), []
    season = Season(kind, size, rounds_for(kind, size, rounds), legs)
    while season.has_another_round:
        paired.append((season, fixtures := next_round(season)))
        results = chance.choices(["west", "east", "draw"], [2, 2, 1], k=len(fixtures))
        done = (f._replace(result=f.result or r) for f, r in zip(fixtures, results, strict=True))
        gone = {chance.randint(1, size)} if chance.random() < dropping else set()
        season = season._replace(fixtures=(*season.fixtures, *done), dropped=season.dropped | gone)
    return paired, season


def seated(fixtures):
    return sorted(seed for each in fixtures if each.leg == 0 for seed in each.seeds)


def meetings(season):
    return Counter(tuple(sorted(f.seeds)) for f in season.fixtures if f.east and f.leg == 0)


def unevenness(season):
    sides = Counter(each.west for each in season.fixtures if each.east)
    sides.subtract(each.east for each in season.fixtures if each.east)
    return max(map(abs, sides.values()))


@pytest.mark.parametrize("size", [*range(2, 14), 63, 64])
def test_in_a_round_robin_all_meet_once_on_even_sides_with_a_bye_each(size):
    rounds, season = played("round-robin", size)
    everybody = list(range(1, size + 1))
    assert all(seated(fixtures) == everybody for _, fixtures in rounds)
    assert meetings(season) == Counter(combinations(everybody, 2))
    assert unevenness(season) == 1 - size % 2
    assert {row.byes for row in season.table()} == {size % 2}
    assert all(row.points == 3 * row.won + row.drawn for row in season.table())


@pytest.mark.parametrize("size", range(2, 9))
def test_a_second_lap_swaps_the_sides(size):
    _, season = played("round-robin", size, rounds=2 * rounds_to_meet(size))
    games = [each.seeds for each in season.fixtures if each.east]
    assert len(set(games)) == len(games) == size * (size - 1)


@quickly
@given(st.integers(2, 21), luck, legs)
def test_a_swiss_has_no_rematch_no_second_bye_and_even_sides(size, seed, legs):
    _, season = played("swiss", size, seed, legs)
    assert set(meetings(season).values()) == {1}
    assert max(row.byes for row in season.table()) == size % 2
    assert unevenness(season) <= (2 if legs == 1 else 0)


@quickly
@given(st.integers(2, 12), luck, st.integers(0, 12))
def test_a_swiss_pairs_all_who_are_left_however_long_it_runs(size, seed, rounds):
    for before, fixtures in played("swiss", size, seed, rounds=rounds, dropping=0.4)[0]:
        assert seated(fixtures) == before.active
        byes = {row.seed: row.byes for row in before.table() if row.seed in before.active}
        rested = [byes[each.west] for each in fixtures if not each.east]
        assert rested == [min(byes.values())] * (len(byes) % 2)


def matchings(seeds):
    if not seeds:
        yield []
    for rival in seeds[1:]:
        for rest in matchings([each for each in seeds[1:] if each != rival]):
            yield [(seeds[0], rival), *rest]


@quickly
@given(st.sampled_from([4, 6, 8]), luck)
def test_no_other_swiss_pairing_has_fewer_rematches_or_else_closer_scores(size, seed):
    for before, fixtures in played("swiss", size, seed, legs=2, rounds=size)[0]:
        met, points = meetings(before), {row.seed: row.points for row in before.table()}
        chosen = [tuple(sorted(each.seeds)) for each in fixtures if each.leg == 0]
        faults = [
            (sum(met[pair] for pair in pairs), sum((points[a] - points[b]) ** 2 for a, b in pairs))
            for pairs in (chosen, *matchings(before.active))
        ]
        assert faults[0] == min(faults)


@quickly
@given(st.integers(2, 64), luck, legs)
def test_a_knockout_halves_the_field_and_its_byes_go_first_to_the_best_seeds(size, seed, legs):
    rounds, season = played("knockout", size, seed, legs)
    left = list(range(1, size + 1))
    for number, (_, fixtures) in enumerate(rounds, 1):
        assert seated(fixtures) == left
        left = sorted(map(season.through, season.pairings(number)))
        assert len(left) == 2 ** (len(rounds) - number)
    assert left == [season.winner()]
    byes = sorted((each.round, each.west) for each in season.fixtures if not each.east)
    assert byes == [(1, best) for best in range(1, 2 ** len(rounds) - size + 1)]


@quickly
@given(st.integers(2, 24), luck, legs)
def test_no_drop_out_changes_who_went_through_an_earlier_round_of_a_knockout(size, seed, legs):
    rounds, season = played("knockout", size, seed, legs, dropping=1)
    for number, (_, fixtures) in enumerate(rounds[1:], 1):
        assert sorted(map(season.through, season.pairings(number))) == seated(fixtures)


def season_of(kind, size, *games):
    fixtures = (Fixture(number, 0, 0, *game) for number, game in enumerate(games, 1))
    return Season(kind, size, len(games), fixtures=tuple(fixtures))


def order(season):
    return [row.seed for row in season.table()]


def test_a_tie_is_broken_by_the_opponents_points_first():
    season = season_of("swiss", 5, (1, 2, "west"), (3, 4, "west"), (4, 5, "draw"))
    assert order(season)[:2] == [3, 1]


def test_and_then_by_the_game_between_them_and_a_drop_out_comes_last():
    wins = [(2, 1), (1, 3), (1, 4), (2, 3), (4, 2), (3, 4)]
    season = season_of("round-robin", 4, *((a, b, "west") for a, b in wins))
    assert order(season) == [2, 1, 3, 4]
    assert season._replace(dropped=frozenset({2})).winner() == 1


@pytest.mark.parametrize(
    ("legs", "results", "through"),
    [
        (1, ["draw", "west"], 2),
        (1, ["draw", "draw"], 1),
        (1, ["east", "east"], 2),  # a replay does not count once the first game is corrected
        (2, ["draw", "west"], 2),
        (2, ["west", "west", "east"], 2),
    ],
)
def test_a_level_knockout_goes_to_its_replay_and_then_to_the_better_seed(legs, results, through):
    pairing = [Fixture(1, 0, n, 1 + n % 2, 2 - n % 2, each) for n, each in enumerate(results)]
    assert Season("knockout", 2, 1, legs, fixtures=tuple(pairing)).winner() == through
