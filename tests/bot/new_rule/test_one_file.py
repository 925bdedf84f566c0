"""The recipe for an order and for a decision holds: one file in the rule set's folder is all."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_one_file_gives_a_rule_set_an_order_and_a_decision():
    # Rule sets are gathered on import, so the folder must be extended in a process of its own.
    program = (
        "import sys, engine.skirmish, pytest;"
        "engine.skirmish.__path__.append(sys.argv[1]);"
        "sys.exit(pytest.main(['-q', '-p', 'no:cacheprovider', sys.argv[2]]))"
    )
    command = [sys.executable, "-c", program, HERE / "added", HERE / "with_a_taunt.py"]
    run = subprocess.run(command, cwd=HERE.parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "5 passed" in run.stdout
