"""What import-linter cannot see: code outside a rule set that asks which one is in play."""

import ast
import re
from pathlib import Path

import pytest

from engine.content.library import bundled_names
from engine.rulesets import ORDER_RULES, RULE_SETS

ROOT = Path(__file__).parent.parent
NAMES = {*RULE_SETS, *bundled_names("scenarios")}
ORDERS = {f"{rule.kind.__module__}.{rule.kind.__name__}" for rule in ORDER_RULES}
ORDERS.add("engine.skirmish.critical_miss.Ruling")  # what a ballot decides
# An expression that gives the name of the rules or scenario in play, or the rule set itself.
IDENTITY = re.compile(
    r"((\w+\.)*(scenario|army|item|base)\.rules|(\w+\.)*scenario\.name|rules_(of|named)\(.*\))"
    r"(\.vocabulary(\.\w+)?|\.__class__(\.\w+)?|\.__module__)?"
)
PRYING = {"isinstance", "issubclass", "type", "hasattr", "getattr", "len"}
PRYING |= {"match", "search", "fullmatch", "get"}
STRING_TESTS = {"startswith", "endswith", "find", "index", "count"}

# A roster or a form is for one rule set's kind of profile, so its reader may use that.
WRITERS_OF_PROFILES = ("engine/content/roster/", "engine/content/builder/")


class Module:
    def __init__(self, source):
        self.nodes = list(ast.walk(ast.parse(source)))
        self.constants, self.aliases = set(), set()
        for node in self.nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value:
                for target in getattr(node, "targets", None) or [node.target]:
                    self._bind(target, node.value)

    def _bind(self, target, value):
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                self._bind(*pair)
        elif isinstance(target, ast.Name) and self.is_identity(value):
            self.aliases.add(target.id)
        elif isinstance(target, ast.Name) and target.id.isupper() and self.names_one(value):
            self.constants.add(target.id)

    def names_one(self, node):
        """Whether it spells out a rule set or a bundled scenario, or holds one that does."""
        match node:
            case ast.Constant(str(text)):
                return text.lower().replace(" ", "-") in NAMES
            case ast.Name(name) | ast.Attribute(attr=name):
                return name in self.constants
            case ast.Tuple(items) | ast.List(items) | ast.Set(items) | ast.Call(args=items):
                return any(map(self.names_one, items))
        return False

    def is_identity(self, node):
        match node:
            case ast.Name(name):
                return name in self.aliases
            case ast.Call(ast.Attribute(value, "lower" | "upper" | "casefold")):
                return self.is_identity(value)
            case ast.Subscript(ast.Name("RULE_SETS")):
                return True
            case ast.Subscript(value):
                return self.is_identity(value)
            case ast.Attribute() | ast.Call(ast.Name("rules_of" | "rules_named")):
                return bool(IDENTITY.fullmatch(ast.unparse(node)))
        return False

    def asks(self, node):
        match node:
            case ast.Compare(left, _, others):
                sides = [left, *others]
                fixed = any(map(is_text, sides)) and any(map(self.is_identity, sides))
                return fixed or any(map(self.names_one, sides))
            case ast.Match(subject):
                return self.is_identity(subject)
            case ast.MatchValue(value):
                return self.names_one(value)
            case ast.Dict(keys):
                return any(map(self.names_one, keys))
            case ast.Subscript(table, key):
                by_identity = self.is_identity(key) and ast.unparse(table) != "RULE_SETS"
                return by_identity or self.names_one(key)
            case ast.Call(ast.Attribute(value, method), args) if method in STRING_TESTS:
                return any(self.is_identity(e) or self.names_one(e) for e in (value, *args))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args) if name in PRYING:
                return any(self.is_identity(each) or self.names_one(each) for each in args)
        return False

    def questions(self):
        return [ast.unparse(node) for node in self.nodes if self.asks(node)]

    def imports(self):
        """Of a rule set's own code. With one of its classes, `isinstance` could tell it apart.

        Naming one of its orders asks nothing: the computer and the commands must give them.
        """
        return [
            path
            for node in self.nodes
            if isinstance(node, ast.Import | ast.ImportFrom)
            for path in (f"{getattr(node, 'module', '')}.{each.name}" for each in node.names)
            if re.search(rf"\bengine\.(rulesets\.)?({'|'.join(RULE_SETS)})\b", path)
            and path not in ORDERS
        ]


def is_text(node):
    return any(
        isinstance(getattr(each, "value", None), str) for each in getattr(node, "elts", [node])
    )


@pytest.mark.parametrize(
    "source",
    [
        'state.scenario.rules == "battle"',
        'name in ("battle", "siege")',
        '"bat" in state.scenario.rules',
        'scenario.name == "Cross the Bridge"',
        'WAR = "battle"\nname != WAR',
        'WARS = frozenset({"battle"})\nname in WARS',
        'match name:\n case "skirmish": pass',
        'match scenario:\n case Scenario(rules="battle"): pass',
        "match rules_of(state):\n case Battle(): pass",
        '{"battle": 1}.get(name)',
        "WORDS[state.scenario.rules]",
        "WORDS.get(scenario.rules)",
        'state.scenario.rules.startswith("b")',
        'name = state.scenario.rules\nname.lower().endswith("mish")',
        'state.scenario.rules[0] == "b"',
        're.match("bat", army.rules)',
        "isinstance(rules_of(state), Battle)",
        "rules, units = rules_of(state), []\ntype(rules).__name__",
        'hasattr(rules_of(state), "shunt")',
        'rules_of(state) is RULE_SETS["battle"]',
        'rules_of(state) is rules_named("battle")',
        'rules_of(state).vocabulary.model == "minifig"',
        "from engine.battle.status import BattleStatus",
        "from engine import skirmish",
        "import engine.battle.rules",
    ],
)
def test_each_way_of_asking_is_noticed(source):
    module = Module(source)
    assert module.questions() or module.imports()


@pytest.mark.parametrize(
    "source",
    [
        "army.rules != scenario.rules",
        "RULE_SETS[scenario.rules].house_rules",
        'def new(scenario="skirmish"): pass',
        'f"the {scenario.rules} rules"',
    ],
)
def test_passing_a_name_on_is_not_asking(source):
    assert Module(source).questions() == []


def test_no_code_outside_a_rule_set_asks_which_one_it_has():
    modules = {
        path.relative_to(ROOT).as_posix(): Module(path.read_text(encoding="utf-8"))
        for top in ("bot", "engine", "render")
        for path in (ROOT / top).rglob("*.py")
        if not set(path.relative_to(ROOT).parts) & set(RULE_SETS)
    }
    del modules["engine/rulesets.py"]  # the register, whose job it is to name them
    assert "engine/referee.py" in modules
    constants = set().union(*(module.constants for module in modules.values()))
    constants.remove("PAGES")  # of the rule book, some of which are named after a game
    found = {}
    for path, module in modules.items():
        module.constants = constants
        imports = [] if path.startswith(WRITERS_OF_PROFILES) else module.imports()
        if asked := module.questions() + imports:
            found[path] = asked
    assert found == {}
