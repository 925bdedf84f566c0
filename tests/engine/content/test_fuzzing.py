"""Whatever is sent, it is either refused with BadSetup or can be used."""

import json
import tomllib

import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import setup
from engine.content.importing import import_army, import_scenario
from engine.content.library import choose_army
from engine.content.reports import army_report, scenario_map, scenario_report, scenario_scene
from engine.content.scenario_file import scenario_toml
from engine.content.toml_files import write_toml
from engine.core.dice import SeededDice
from engine.core.refusals import BadSetup
from tests.engine.content import rosters
from tests.engine.content.samples import ARMY, SCENARIO
from tests.engine.content.test_scenario_files import BRIDGE, PLACED

seeded = settings(max_examples=80, derandomize=True, database=None, deadline=None)

SPELLINGS = st.one_of(
    st.sampled_from(["", "-", "*", "0", "4", "3+/4++", "D6", "x2", "+1", "User", "Template"]),
    st.sampled_from(["Melee", "Heavy 2, Blast", "Pistol 3", "Transport", "Character", "Jump"]),
    st.text('0123456789+-/x(),.dD" ²٣', max_size=8),
)
VALUES = st.recursive(
    st.one_of(st.integers(-2, 40), st.integers(), st.floats(), st.booleans(), st.text(), SPELLINGS),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=3,
)
NAMES = st.sampled_from(["Warden", "Wardens", "2x Warden", "Warden w/ gun", "Ram", "Jump pack"])


def with_values(make, *keys):
    changes = st.dictionaries(st.sampled_from(keys), SPELLINGS, max_size=3)
    return st.builds(lambda name, values: make(name, **values), NAMES, changes)


PROFILES = st.one_of(
    with_values(rosters.foot, *rosters.FOOT, "kind", "Move"),
    with_values(rosters.vehicle, "BS", "Front", "WS", "S", "Type", "Capacity", "Move"),
    with_values(rosters.weapon, "kind", "reach", "strength", "ap"),
)
ROWS = st.recursive(
    PROFILES,
    lambda inner: st.builds(
        lambda name, inside, **facts: rosters.row(name, *inside, **facts),
        NAMES,
        st.lists(inner, max_size=4),
        kind=st.sampled_from(["unit", "model", "upgrade"]),
        number=st.sampled_from([1, 1, 1, 0, 2, 5]),
        points=st.sampled_from([0, 10, -5, 0.5]),
        role=st.sampled_from(["", "Troops"]),
        rules=st.sampled_from([(), ("Independent Character",), ("Fearless",)]),
    ),
    max_leaves=12,
)


@st.composite
def spliced(draw, *files):
    data = draw(st.sampled_from(files))
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 4)) :]


@st.composite
def altered(draw, loads, dumps, *texts):
    """A sound file in which one value, at any depth, is another."""
    document = loads(draw(st.sampled_from(texts)))
    holder, key = draw(st.sampled_from(list(places(document))))
    holder[key] = draw(VALUES)
    return dumps(document).encode()


def places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def use_army(data):
    try:
        army, warnings = import_army(data)
    except BadSetup as fault:
        assert str(fault)  # noqa: PT017
        return
    assert all("\n" not in line for line in (*army_report(army), *warnings))
    assert import_army(write_toml(army).encode()).army == army


def use_scenario(data):
    try:
        scenario = import_scenario(data)
    except BadSetup as fault:
        assert str(fault)  # noqa: PT017
        return
    assert all("\n" not in line for line in (*scenario_report(scenario), *scenario_map(scenario)))
    assert scenario_scene(scenario).table == scenario.table
    assert import_scenario(scenario_toml(scenario).encode()) == scenario
    if scenario.units or len(scenario.armies) == 2:
        sides = [] if scenario.units else scenario.armies
        armies = {side: choose_army(None, scenario, side) for side in sides}
        assert setup.start(scenario, armies, SeededDice(1)).events


@seeded
@given(st.binary(max_size=40) | st.text(max_size=40).map(str.encode))
def test_any_bytes(data):
    use_army(data)
    use_scenario(data)


@seeded
@given(
    spliced(
        ARMY.encode(),
        rosters.full_roster(),
        rosters.full_roster("json"),
        rosters.zipped(rosters.roster(rosters.models(1, "Warden"))),
    )
)
def test_a_damaged_army(data):
    use_army(data)


@seeded
@given(altered(tomllib.loads, tomli_w.dumps, ARMY))
def test_an_army_with_any_value(data):
    use_army(data)


@seeded
@given(altered(json.loads, json.dumps, rosters.full_roster("json")))
def test_a_roster_with_any_value(data):
    use_army(data)


@seeded
@given(st.lists(ROWS, min_size=1, max_size=3))
def test_a_roster_of_any_shape_is_never_refused_by_the_rule_set(inside):
    data = rosters.roster(rosters.squad(rosters.models(1, "Scout")), rosters.squad(*inside))
    try:
        import_army(data)
    except BadSetup as fault:
        assert "limit" in str(fault)  # noqa: PT017
    use_army(data)


@seeded
@given(
    altered(tomllib.loads, tomli_w.dumps, SCENARIO, PLACED, BRIDGE + "armies.west = 'a'")
    | spliced(SCENARIO.encode(), PLACED.encode())
)
def test_a_scenario_with_any_value(data):
    use_scenario(data)
