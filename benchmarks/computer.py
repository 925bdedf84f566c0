"""The veteran's thinking in a turn, against drawing that turn's pictures. Exits with 1 if slow.

Both are CPU time in one process, and both begin with empty caches, as in a bot just started.
"""

import platform
import sys
import time
from collections import defaultdict
from statistics import fmean

from rich.console import Console
from rich.table import Table

from engine import referee, setup
from engine.computer import choose
from engine.content.library import bundled_scenario, choose_army
from engine.core.dice import SeededDice
from engine.core.sides import SIDES, Side
from render.picture import picture
from render.words import Names

MOST = 3  # times as long as the pictures take
GAMES = (
    ("skirmish", None, None),
    ("big-armies", None, None),
    ("brick-bridge", None, None),
    ("cross-the-bridge", None, None),
    ("cross-the-bridge", "cinder-horde", "basalt-brood"),
)

Turns = dict[tuple[int, Side], float]


def timed_game(name: str, west: str | None, east: str | None) -> tuple[Turns, Turns]:
    """Seconds of thinking and of drawing in each side's turn. Answers count to the turn in play."""
    scenario, dice = bundled_scenario(name), SeededDice(1)
    armies = {
        s: choose_army(army, scenario, s) for s, army in zip(SIDES, (west, east), strict=True)
    }
    state = setup.start(scenario, armies, dice).state
    thinking: Turns = defaultdict(float)
    drawing: Turns = defaultdict(float)
    while state.waiting:
        turn, began = (state.turn, state.side), time.process_time()
        order = choose(state, "veteran")
        thinking[turn] += time.process_time() - began
        state, events, _ = referee.apply(state, state.waiting.who, order, dice)
        began = time.process_time()
        for event in events:
            if event.pictured:
                picture(event.scene, Names())
        drawing[turn] += time.process_time() - began
    return thinking, drawing


def main() -> int:
    columns = ("Game", "Thinking a turn", "Pictures a turn", "Ratio", "Worst turn")
    table = Table(*columns, title=f"Python {platform.python_version()}; the target is under {MOST}")
    worst = []
    for name, west, east in GAMES:
        thinking, drawing = timed_game(name, west, east)
        thought, drawn = fmean(thinking.values()), fmean(drawing.values())
        worst.append(max(thinking[turn] / drawing[turn] for turn in thinking))
        table.add_row(
            f"{name}, {west} against {east}" if west else name,
            f"{thought * 1000:.0f} ms",
            f"{drawn * 1000:.0f} ms",
            f"{thought / drawn:.2f}",
            f"{worst[-1]:.2f}",
        )
    Console().print(table)
    return 0 if max(worst) < MOST else 1


if __name__ == "__main__":
    sys.exit(main())
