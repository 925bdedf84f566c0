"""Figures beside their targets, and the yardstick that times are given in."""

import os
import platform
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from rich.console import Console
from rich.table import Table


class Measure(NamedTuple):
    name: str
    figure: str
    target: str = ""
    met: bool = True


def encode_with_pillow(image: Image.Image) -> None:
    """The yardstick: a plain PNG encoding. Warpost's own is quicker, and may change."""
    image.save(BytesIO(), "PNG", compress_level=2)


def report(measures: Sequence[Measure]) -> int:
    """Print them, and return the exit status: 1 if a target was missed."""
    title = f"Python {platform.python_version()}, {os.cpu_count()} cores"
    table = Table("Measure", "Figure", "Target", "", title=title)
    for name, figure, target, met in measures:
        table.add_row(name, figure, target, target and ("met" if met else "[red]MISSED"))
    Console().print(table)
    return 0 if all(measure.met for measure in measures) else 1
