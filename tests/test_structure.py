"""The shape of the source: no circle of imports, and a name of its own for every class."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "engine", "render")


def circle(*packages):
    """Modules that import each other, if any do. Imports for types and in functions count."""
    graph = grimp.build_graph(*packages, cache_dir=None)
    importers = {name: graph.find_modules_that_directly_import(name) for name in graph.modules}
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def namesakes(root, *packages):
    """Each name that several classes have, with their files."""
    files = defaultdict(list)
    for path in sorted(path for each in packages for path in (root / each).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.relative_to(root).as_posix())
    return {name: paths for name, paths in files.items() if len(paths) > 1}


def test_no_module_imports_itself_by_way_of_others():
    assert " -> ".join(circle(*PACKAGES)) == ""


def test_no_two_classes_share_a_name():
    assert namesakes(ROOT, *PACKAGES) == {}


def test_every_path_on_the_architecture_page_exists():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:bot|engine|render|tests)/[\w/.]*)`", page)
    assert "engine/referee.py" in paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.fixture
def sample(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (folder := tmp_path / "sample").mkdir()
    (folder / "__init__.py").touch()
    (folder / "one.py").write_text("from sample import two\nclass Game: ...")
    return folder


@pytest.mark.parametrize("opening", ["if TYPE_CHECKING:", "def late():"])
def test_a_circle_is_found_even_if_python_would_run_it(sample, opening):
    (sample / "two.py").write_text(f"{opening}\n    from sample.one import Game")
    assert set(circle("sample")) == {"sample.one", "sample.two"}


def test_a_namesake_is_found_even_inside_another_class(sample):
    (sample / "two.py").write_text("class Match:\n    class Game: ...")
    assert namesakes(sample.parent, "sample") == {"Game": ["sample/one.py", "sample/two.py"]}
