"""The players' names, which the engine never knows."""

from typing import NamedTuple

from engine.core.sides import Side, named


class Names(NamedTuple):
    """Display names. People wrote them, so they may be of any length and hold any character."""

    west: str = "West"
    east: str = "East"

    def of(self, side: Side) -> str:
        return self.west if side == "west" else self.east

    def fill(self, sentence: str) -> str:
        """A Scene's sentence, with the players named."""
        return named(sentence, self.west, self.east)
