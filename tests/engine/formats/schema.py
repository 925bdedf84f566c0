"""Describes all that is stored, a fact to a line, and compares that with `schema.txt`.

A line names no Python class or module, so those are free to change. To record what has been
added, or what a new upgrade step has changed:

    python -m tests.engine.formats.schema
"""

import json
import re
import sys
from pathlib import Path

import msgspec
from msgspec import inspect

from engine.core.army import Army
from engine.core.scenario import Scenario
from engine.core.scene import Event
from engine.core.state import Standing, State
from engine.formats import saving
from engine.formats.records import Record
from engine.rulesets import RULE_SETS, STANDING_ORDERS, house_keys
from engine.store.ballots import Poll
from engine.store.games import Terms
from engine.store.posts import Post
from engine.timed_events import EFFECTS

FILE = Path(__file__).with_name("schema.txt")
# Standing orders are kept in a dict, whose keys and defaults the rule sets declare.
STANDING = msgspec.defstruct(
    "Standing",
    [(key, str, each.default) for key, each in STANDING_ORDERS.items()]
    + [(f"{key}_of", dict[int, str], {}) for key, each in STANDING_ORDERS.items() if each.unit_of],
)
DECISIONS = {"deploy", "orders"}.union(*(rules.decisions for rules in RULE_SETS.values()))
ROOTS = {
    "army": Army,
    "event": Event,
    "poll": Poll,
    "post": Post,
    "record": Record,
    "scenario": Scenario,
    "standing": STANDING,
    "state": State,
    "terms": Terms,
}
# Plain strings that mean something only if a registry has them, by how their paths end.
REGISTERED = {
    r"events\[\]\.does": EFFECTS,
    r"(army|scenario)\.rules": RULE_SETS,
    r"scenario\.house\{key\}": {key for name in RULE_SETS for key in house_keys(name)},
    r"decision": DECISIONS,
    r"SetStanding\.key": STANDING_ORDERS,
    **{rf"standing\.{key}": each.choices for key, each in STANDING_ORDERS.items()},
}
# Other people's programs read records, so in these the order of the keys is held too.
PUBLIC = ("record", "event", "mark=")
SCALARS = {
    inspect.AnyType: "anything",
    inspect.BoolType: "bool",
    inspect.FloatType: "float",
    inspect.IntType: "int",
    inspect.NoneType: "null",
    inspect.StrType: "str",
}


class Schema:
    """A root or a tagged struct is described once, and anything else wherever it is kept."""

    def __init__(self, roots=ROOTS):
        self.facts, self.tagged, self.open = set(), set(), set()
        self._roots = {kind: name for name, kind in roots.items()}
        for name, kind in roots.items():
            self._describe(name, inspect.type_info(kind))

    def _describe(self, path, kind):
        match kind:
            case inspect.Metadata(type=inner):
                self._describe(path, inner)
            case inspect.UnionType(types=kinds):
                for each in kinds:
                    self._describe(path, each)
            case inspect.CustomType(cls=base):
                self.open.add(base)
                for each in structs_under(base):
                    self._describe(path, inspect.type_info(each))
            case inspect.LiteralType(values=values):
                self._values(path, values)
            case inspect.CollectionType(item_type=item):
                self._describe(f"{path}[]", item)
            case inspect.TupleType(item_types=items):
                self.facts.add(f"{path} has {len(items)} items")
                for place, item in enumerate(items):
                    self._describe(f"{path}[{place}]", item)
            case inspect.DictType() if kind == inspect.type_info(Standing):
                self.facts.add(f"{path} is <standing>")
            case inspect.DictType(key_type=key, value_type=value):
                self._describe(f"{path}{{key}}", key)
                self._describe(f"{path}{{}}", value)
            case inspect.StructType(cls=cls, tag=tag) if tag is not None:
                name = f"{kind.tag_field}={tag}"
                self.facts.add(f"{path} is <{name}>")
                if cls not in self.tagged:
                    self.tagged.add(cls)
                    self._fields(name, kind)
            case inspect.StructType(cls=cls) if self._roots.get(cls, path) != path:
                self.facts.add(f"{path} is <{self._roots[cls]}>")
            case inspect.StructType() | inspect.NamedTupleType():
                self._fields(path, kind)
            case _:
                self.facts.add(f"{path} is {SCALARS[type(kind)]}")
                for ending, values in REGISTERED.items():
                    if isinstance(kind, inspect.StrType) and re.search(rf"\b{ending}$", path):
                        self._values(path, values)

    def _values(self, path, values):
        self.facts.update(f"{path} is {json.dumps(value)}" for value in values)

    def _fields(self, path, kind):
        by_position = getattr(kind, "array_like", True)
        self.facts.add(f"{path} is {'an array' if by_position else 'an object'}")
        for place, field in enumerate(kind.fields):
            # An array stores no names, but nothing else would show that two numbers were swapped.
            inner = f"{path}.{field.encode_name}"
            if by_position or path.startswith(PUBLIC):
                self.facts.add(f"{inner} is at {place}")
            if field.required:
                self.facts.add(f"{inner} is required")
            else:
                self.facts.add(f"{inner} defaults to {json.dumps(_plain(_default(field)))}")
            self._describe(inner, field.type)


def structs_under(base):
    """The source's structs that a field of an open type, such as a Part, may hold."""
    found = set()
    for each in base.__subclasses__():
        if below := structs_under(each):
            found |= below
        elif issubclass(each, msgspec.Struct) and each.__module__.startswith("engine."):
            found.add(each)
    return found


def _default(field):
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


def _plain(value):
    """Without a struct's own defaults, so that its gaining a field does not change this."""
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        given = {
            field.encode_name: _plain(getattr(value, field.name))
            for field in msgspec.structs.fields(value)
            if getattr(value, field.name) != _default(field)
        }
        return {config.tag_field: config.tag, **given} if config.tag else given
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(each) for each in value]
    return value


def breaks(old, new):
    """The changes after which a value that was stored would fail to load, or load differently."""
    widened = {fact for fact in old - new if re.sub(r" is \d+$", " is int", fact) in new}
    gone = [f"no longer: {f}" for f in old - new - widened if not f.endswith(" is required")]
    demanded = [
        f"older values lack it: {fact}"
        for fact in new - old
        if fact.endswith(" is required")
        and {f"{fact.rpartition('.')[0]} is an {shape}" for shape in ("array", "object")} & old
    ]
    return sorted(gone + demanded)


def recorded(file=FILE):
    """The format that the file describes, and its facts."""
    heading, *facts = file.read_text(encoding="utf-8").splitlines()
    return int(heading.removeprefix("format ")), set(facts)


def unmet(facts, file=FILE):
    """The changes that still need an upgrade step."""
    version, old = recorded(file)
    return [] if version < saving.FORMAT else breaks(old, facts)


def record(facts, file=FILE):
    if changes := unmet(facts, file):
        sys.exit("\n".join(["These need a step in engine.formats.saving.UPGRADES:", *changes]))
    lines = [f"format {saving.FORMAT}", *sorted(facts)]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(Schema().facts)
