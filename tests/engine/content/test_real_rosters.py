"""Rosters that other people made. They hold a publisher's text, so they are not in the project."""

import json
import re

import pytest

from engine.content.importing import import_army
from engine.content.library import bundled_scenario, read_army
from engine.content.reports import ONE_MESSAGE, appraise, import_report
from engine.content.roster.parsing import parse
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
    assert not appraise(army).warning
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


@pytest.mark.parametrize("pattern", ["*-1500.ros", "*-1485.ros", "*-840.ros", "*-428.ros"])
def test_the_report_is_one_message_and_names_no_setting(pattern):
    army, warnings = import_army(real(pattern))
    report = "\n".join(import_report(army, warnings, more="There is more."))
    assert len(report) <= ONE_MESSAGE
    settings = "Allegiance|Playtest|Loyalist|Traitor|Rite of War|Compulsory"
    assert not re.search(settings, "\n".join(warnings))


# How rosters name the special rules. This is not the importer's own table.
NAMES = {
    "rending|breaching|shred|brutal|ordnance|sunder|lance|pinning|barrage|relentless|fleet": "",
    "rage|hatred|stubborn|stealth|fast|armourbane(?! .melta)": "",
    "unwieldy": "unwieldy|fist",
    "poison|fleshbane": "poison",
    "instant death": "instant",
    "master.crafted": "master",
    "gets hot": "hot",
    "ignores cover": "ignores-cover",
    "one.(shot|use)": "once",
    "krak|melta.?bomb|grenades .krak": "grenade",
    "slow and": "relentless",
    "firing protocols": "guns",
    "furious": "furious",
    "counter.attack": "counter-attack",
    "hammer of": "hammer",
    "zealot": "hatred",
    "feel no pain": "feel-no-pain|healer",
    "narthecium": "healer",
    "eternal": "eternal",
    "shrouded": "stealth",
    "move through": "sure-footed",
    "(very |extremely )?bulky": "bulky",
    "hp$": "hull",
    "open.topped|assault vehicle": "assault-vehicle",
    "line sub": "scoring",
}


def within(table, key):
    yield from table.get(key, [])
    for inner in ("forces", "categories", "selections"):
        for each in table.get(inner, []):
            yield from within(each, key)


def named_in(row):
    names = [rule["name"] for rule in within(row, "rules") if rule.get("hidden") != "true"]
    for profile in within(row, "profiles"):
        names += [profile["name"]] * (len(profile["characteristics"]) < 5)
        for each in profile["characteristics"]:
            value = each.get("$text") or each.get("value", "")
            names += [each["name"], *value.split(",") * ("Type" in each["name"])]
    found = ((re.match(f"({p})", n.strip().lower()), w) for n in names for p, w in NAMES.items())
    return {word or match[1] for match, word in found if match}


def test_most_of_the_special_rules_that_are_named_are_kept():
    """Each rule counts once for each top-level row that names it, which is imported alone."""
    named, lost = 0, []
    for path in (*FOLDER.glob("hh*"), *FOLDER.glob("40k7e*")):
        forces = within(parse(path.read_bytes())[0]["roster"], "forces")
        holders = [each for force in forces for each in (force, *force.get("categories", []))]
        for row in (row for holder in holders for row in holder.get("selections", [])):
            if not (rules := named_in(row)):
                continue
            alone = json.dumps({"forces": [{"selections": [row]}]}).encode()
            kept = " ".join(re.findall(r"traits = \[(.*?)\]", write_toml(read_army(alone)), re.S))
            named += len(rules)
            lost += [(row["name"], rule) for rule in rules if not re.search(f'"({rule})', kept)]
    print(f"{named - len(lost)} of {named} are kept. Lost: {lost}")
    assert named > 100
    assert len(lost) <= 0.15 * named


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
