"""The kinds of victory. Each file here holds one, and is found without being listed."""

import functools
import importlib
import operator
import pkgutil
from typing import TYPE_CHECKING

from engine.core.victory import Victory
from engine.victory.survivors import Survivors

# For a table that needs some way to win, and asks nothing of the armies on it.
PLAIN_VICTORY: Victory = Survivors()

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

if TYPE_CHECKING:
    AnyVictory = Victory
else:  # the tagged union, by which files and saved values are read
    _kinds = dict.fromkeys([Survivors, *Victory.__subclasses__()])
    AnyVictory = functools.reduce(operator.or_, _kinds)
