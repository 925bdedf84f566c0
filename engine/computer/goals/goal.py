"""What the computer asks of a goal. Every value is in units: 1 is a plain one at full strength."""

from typing import Protocol

from engine.computer.forces import Foe, Force
from engine.core.geometry import Point
from engine.core.orders import Destination


class Goal(Protocol):
    @property
    def daring(self) -> float:
        """How much more the enemy's losses count than our own."""

    def worth(self, foe: Foe) -> float:
        """What its side would lose with all that is left of it. It may be one of ours."""

    def caution(self, force: Force) -> float:
        """How much it minds what the enemy could do to it next turn, from 0 to 1."""

    def ground(self, force: Force, centre: Point) -> float:
        """How good it is for the force to stand there. Only differences matter."""

    def onward(self, force: Force) -> list[Destination]:
        """The ways to better ground, the plainest first. Empty if it is where it should be."""

    def hurries(self, force: Force) -> bool:
        """Whether the game hangs on its getting there, so that it pushes through any crowd."""

    def pinning(self, force: Force, foe: Foe) -> float:
        """What it is worth to have both held up in a fight."""

    def unloads(self, transport: Force) -> bool:
        """Whether its passengers should get out now."""
