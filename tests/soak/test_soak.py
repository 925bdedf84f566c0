"""A short soak, and proof that its audit can fail."""

from types import SimpleNamespace

import pytest

from tests.soak.audit import Findings
from tests.soak.league import check_news
from tests.soak.storm import Plan, Storm


async def test_nothing_is_lost_through_kills_and_outages(tmp_path):
    storm = Storm(Plan(games=3, entrants=3, kills=3, suspensions=1, turns=2, minutes=5), tmp_path)
    found = await storm.run()
    assert not found.faults
    assert (storm.kills, storm.suspensions) == (3, 1)
    assert found.checked["games"] >= 3
    assert found.checked["rounds"] >= 2
    assert found.checked["confirmed orders"]
    assert found.checked["seconds of outage in games"]


async def test_it_fails_without_nonces(tmp_path):
    storm = Storm(
        Plan(
            games=1, entrants=0, kills=0, suspensions=0, turns=1, failing=0, nonces=False, minutes=5
        ),
        tmp_path,
    )
    storm.weather.foretell("503 after", "/channels/")
    found = await storm.run()
    assert found.doubled
    assert not found.lost


@pytest.mark.parametrize(
    ("numbers", "counts"),
    [
        ([1, 2, 3], "0 lost, 0 doubled, 0 misordered"),
        ([1, 3], "1 lost, 0 doubled, 0 misordered"),
        ([1, 2, 2, 3], "0 lost, 1 doubled, 0 misordered"),
        ([1, 3, 2], "0 lost, 0 doubled, 1 misordered"),
    ],
)
def test_a_run_of_posts_is_judged(numbers, counts):
    found = Findings()
    found.expect_run("Game 1", numbers, [1, 2, 3])
    assert str(found).startswith(counts)


def test_a_round_that_is_announced_twice_and_a_winner_who_is_not_are_found():
    found, final = Findings(), "🏆 **Cup** · **Final**"
    check_news(
        found, SimpleNamespace(name="Cup", rounds=1), ["🏆 **Cup** is a knockout.", final, final]
    )
    assert str(found).startswith("1 lost, 1 doubled")
