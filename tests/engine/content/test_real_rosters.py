"""Rosters that other people made. They hold a publisher's text, so they are not in the project."""

import pytest

from engine.content.importing import import_army
from engine.content.library import bundled_scenario
from engine.content.toml_files import write_toml
from tests.engine.content.samples import CHECKOUT, played_out, refusal

FOLDER = CHECKOUT.parent / "shared" / "rosters"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the real rosters are not here")


def real(pattern):
    (path,) = FOLDER.glob(pattern)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("pattern", "points", "models", "scoring", "transports", "walkers", "characters"),
    [
        ("hh1-*-1500.ros", 1500, 32, 2, 3, 2, 2),
        ("hh2-*-1485.ros", 1485, 47, 3, 3, 0, 1),
        ("hh1-*-840.ros", 840, 28, 2, 1, 1, 1),
        ("hh2-*-2795.rosz", 2795, 73, 5, 1, 0, 3),
        ("*7e-*-428.ros", 428, 22, 3, 0, 0, 2),
    ],
)
def test_a_roster_comes_across(pattern, points, models, scoring, transports, walkers, characters):
    army = import_army(real(pattern)).army
    assert army.points == points
    assert sum(model.count for unit in army.unit for model in unit.model) == models
    having = [
        sum(trait in unit.traits for unit in army.unit)
        for trait in ("scoring", "transport", "walker", "character")
    ]
    assert having == [scoring, transports, walkers, characters]
    assert import_army(write_toml(army).encode()).army == army


def test_a_character_starts_with_his_retinue_in_its_transport():
    character, retinue, transport = import_army(real("hh2-*-1485.ros")).army.unit[:3]
    assert (character.joins, retinue.rides, transport.capacity) == (2, 3, 12)


def test_a_hole_and_too_many_points_are_both_named():
    warnings = "\n".join(import_army(real("hh2-*-2795.rosz")).warnings)
    assert "has an empty Toughness, and takes 4" in warnings
    assert "Cross the Bridge allows 1,500" in warnings


@pytest.mark.parametrize(
    ("edition", "reason"), [("8e", "no I"), ("9e", "no I"), ("10e", "OC"), ("hh3", "SAV and INV")]
)
def test_another_edition_is_refused(edition, reason):
    message = refusal(import_army, real(f"refuse-*{edition}-*"))
    assert "another edition" in message
    assert reason in message


@pytest.mark.parametrize("patterns", [("*-1500.ros", "*-1485.ros"), ("*-1485.ros", "*-1500.ros")])
def test_two_rosters_play_cross_the_bridge_to_its_end(patterns):
    west, east = (import_army(real(pattern)).army for pattern in patterns)
    state = played_out(bundled_scenario("cross-the-bridge"), {"west": west, "east": east})
    assert state.result.winner in ("west", "east")
