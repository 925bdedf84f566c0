"""What import-linter cannot see: a branch on the name of a rule set or a scenario."""

import ast
from pathlib import Path

from engine.content.library import bundled_names
from engine.rulesets import RULE_SETS

ROOT = Path(__file__).parent.parent
NAMES = {*RULE_SETS, *bundled_names("scenarios")}


def asks(source):
    """Whether it compares anything with one of those names."""
    tests = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Compare | ast.MatchValue))
    return any(
        isinstance(node, ast.Constant) and node.value in NAMES
        for test in tests
        for node in ast.walk(test)
    )


def test_no_code_outside_a_rule_set_asks_which_one_it_has():
    assert asks('state.scenario.rules == "battle"')
    files = [path for top in ("bot", "engine", "render") for path in (ROOT / top).rglob("*.py")]
    outside = [path for path in files if not set(path.relative_to(ROOT).parts) & set(RULE_SETS)]
    assert outside
    assert [path for path in outside if asks(path.read_text(encoding="utf-8"))] == []
