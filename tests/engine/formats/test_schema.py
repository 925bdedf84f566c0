"""Nothing that is stored changes its name, position or default without an upgrade step."""

import ast
import inspect
import re
from pathlib import Path
from typing import Literal

import msgspec
import pytest
from msgspec import Struct, defstruct

from engine.formats import saving
from tests.engine.formats import schema
from tests.engine.formats.schema import ROOTS, Schema, breaks, structs_under

ROOT = Path(__file__).parents[3]
NOW = Schema()


def test_every_change_to_what_is_stored_has_an_upgrade_step():
    changes = "\n".join(schema.unmet(NOW.facts))
    assert not changes, f"Undo these, or add a step to engine.formats.saving.UPGRADES:\n{changes}"


def test_what_has_been_added_is_in_the_schema_and_so_is_held_from_now_on():
    version, facts = schema.recorded()
    assert (version, sorted(NOW.facts - facts)) == (saving.FORMAT, []), (
        "Run: python -m tests.engine.formats.schema"
    )


def test_the_schema_has_every_type_that_the_source_loads():
    sources = (
        p.read_text("utf-8") for top in ("bot", "engine") for p in (ROOT / top).rglob("*.py")
    )
    loaded = {
        name for source in sources for name in re.findall(r"saving\.load\(\S+, ([A-Z]\w+)", source)
    }
    assert "Army" in loaded
    assert loaded <= {getattr(kind, "__name__", "") for kind in ROOTS.values()}


def test_no_tag_follows_the_name_of_its_class():
    def keywords(kind):
        source = Path(inspect.getfile(kind)).read_text("utf-8")
        (body,) = (n for n in ast.parse(source).body if getattr(n, "name", "") == kind.__name__)
        return {each.arg: ast.literal_eval(each.value) for each in body.keywords}

    assert [kind for kind in NOW.tagged if not isinstance(keywords(kind).get("tag"), str)] == []


def test_loading_knows_every_tag_that_an_open_field_may_hold():
    unknown = []
    for base in NOW.open:
        for kind in structs_under(base):
            config = kind.__struct_config__
            try:
                saving.load(saving.dump({config.tag_field: config.tag}), base)
            except msgspec.ValidationError as error:
                unknown += [] if "missing required field" in str(error) else [kind]
    assert NOW.open
    assert unknown == []


WIDTH, LAVA = ("width", float), ("lava", tuple[int, ...], ())
FACE, BONUS, AGAINST = ("face", int), ("bonus", int, 0), ("against", int, 0)


def facts(*, name="Table", table=(WIDTH, LAVA), die=(FACE, BONUS, AGAINST), **rest):
    """Of a small stored value, with any of its parts changed."""
    first, *others = (
        defstruct(f"Order{n}", [], tag=t) for n, t in enumerate(rest.get("tags", "ab"))
    )
    for each in others:
        first |= each
    fields = [
        ("table", defstruct(name, table, kw_only=True)),
        ("die", defstruct("Die", die, array_like=rest.get("by_position", True))),
        ("order", first),
        ("side", Literal[rest.get("sides", ("west", "east"))]),
    ]
    return Schema({"game": defstruct("Game", fields, bases=(Struct,))}).facts


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"table": (WIDTH, ("magma", *LAVA[1:]))}, "game.table.lava[] is int"),
        ({"table": (WIDTH, (*LAVA[:2], (1,)))}, "game.table.lava defaults to []"),
        ({"table": (WIDTH, LAVA[:2])}, "game.table.lava is required"),
        ({"table": (("width", str), LAVA)}, "game.table.width is float"),
        ({"table": (WIDTH, LAVA, ("depth", float))}, "game.table.depth is required"),
        ({"die": (FACE, AGAINST, BONUS)}, "game.die.bonus is at 1"),
        ({"die": (FACE, ("sides", int, 6), BONUS, AGAINST)}, "game.die.against is at 2"),
        ({"by_position": False}, "game.die is an array"),
        ({"tags": "ac"}, "game.order is <type=b>"),
        ({"sides": ("west", "north")}, 'game.side is "east"'),
    ],
)
def test_these_changes_need_a_step(change, named):
    assert any(named in each for each in breaks(facts(), facts(**change)))


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Board"},
        {"table": (WIDTH, LAVA, ("woods", tuple[int, ...], ()))},
        {"table": (WIDTH, LAVA, ("hill", defstruct("Hill", [("height", int)]) | None, None))},
        {"table": ((*WIDTH, 36), LAVA)},
        {"die": (FACE, BONUS, AGAINST, ("sides", int, 6))},
        {"tags": "abc"},
        {"sides": ("west", "east", "north")},
    ],
)
def test_these_changes_need_none(change):
    assert breaks(facts(), facts(**change)) == []


def test_a_renamed_key_cannot_be_recorded_until_it_has_a_step(tmp_path, monkeypatch):
    file = tmp_path / "schema.txt"
    file.write_text(schema.FILE.read_text("utf-8"), "utf-8")
    renamed = {fact.replace(".lava", ".magma") for fact in NOW.facts}
    with pytest.raises(SystemExit, match=r"no longer: scenario\.table\.lava"):
        schema.record(renamed, file)

    monkeypatch.setattr(saving, "FORMAT", saving.FORMAT + 1)
    schema.record(renamed, file)
    assert schema.recorded(file) == (saving.FORMAT, renamed)
    assert schema.unmet(NOW.facts, file), "the step that was used up serves no later change"
