"""Figures beside their targets."""

import os
import platform
from collections.abc import Sequence
from typing import NamedTuple

from rich.console import Console
from rich.table import Table


class Measure(NamedTuple):
    name: str
    figure: str
    target: str = ""
    met: bool = True


def report(measures: Sequence[Measure]) -> int:
    """Print them, and return the exit status: 1 if a target was missed."""
    title = f"Python {platform.python_version()}, {os.cpu_count()} cores"
    table = Table("Measure", "Figure", "Target", "", title=title)
    for name, figure, target, met in measures:
        table.add_row(name, figure, target, target and ("met" if met else "[red]MISSED"))
    Console().print(table)
    return 0 if all(measure.met for measure in measures) else 1
