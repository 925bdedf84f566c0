"""What the computer asks of a goal. Every value is in units: 1 is a plain one at full strength."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from engine.computer.forces import Foe, Force
from engine.core.geometry import Point
from engine.core.orders import Destination, Order


class Goal(ABC):
    daring: float  # how much more the enemy's losses count than our own

    @abstractmethod
    def worth(self, foe: Foe) -> float:
        """What its side would lose with all that is left of it. It may be one of ours."""

    @abstractmethod
    def caution(self, force: Force) -> float:
        """How much it minds what the enemy could do to it next turn, from 0 to 1."""

    @abstractmethod
    def ground(self, force: Force, centre: Point) -> float:
        """How good it is for the force to stand there. Only differences matter."""

    @abstractmethod
    def onward(self, force: Force) -> list[Destination]:
        """The ways to better ground, the plainest first. Empty if it is where it should be."""

    @abstractmethod
    def unloads(self, transport: Force) -> bool:
        """Whether its passengers should get out now."""

    def stride(self, force: Force) -> float:
        """How many inches it may go onward without leaving its army behind."""
        return math.inf

    def hurries(self, force: Force) -> bool:
        """Whether the game hangs on its getting there, so that it pushes through any crowd."""
        return False

    def pinning(self, force: Force, foe: Foe) -> float:
        """What it is worth to have both held up in a fight."""
        return 0

    def clearing(self, force: Force, foe: Foe) -> float:
        """What it adds to be rid of the foe now, while those that it holds up can still move."""
        return 0

    def clinchers(self) -> Iterator[Order]:
        """Orders that achieve the goal outright, and so come before any other."""
        return iter(())
