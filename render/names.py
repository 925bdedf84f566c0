"""The players' names, which the engine never knows."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core.sides import Side, alike, named


class Names(NamedTuple):
    """Display names. People wrote them, so they may be of any length and hold any character."""

    west: str = "West"
    east: str = "East"

    def of(self, side: Side) -> str:
        return self.west if side == "west" else self.east

    def fitted(self, shorten: Callable[[str], str]) -> "Names":
        """Both names shortened. If they then read the same, each starts with its side."""
        short = Names(*map(shorten, self))
        if alike(*short):
            return Names(shorten(f"West: {self.west}"), shorten(f"East: {self.east}"))
        return short

    def fill(self, sentence: str) -> str:
        """A Scene's sentence, with the players named."""
        return named(sentence, self.west, self.east)
