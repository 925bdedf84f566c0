"""The pieces of a game's state that only its rule set understands.

A rule set subclasses these together with a frozen, tagged msgspec Struct. `RuleSet.parts` gathers
its classes, so that a saved game can be read back.
"""

from typing import ClassVar

from engine.core.scene import Figure


class Part:
    __slots__ = ()


class Ledger(Part):
    """What a rule set keeps for the whole game."""

    __slots__ = ()

    emblem: ClassVar[Figure] = "trooper"  # stands for each player in a picture


class Status(Part):
    """What a unit has done, and what has befallen it."""

    __slots__ = ()

    def conditions(self) -> tuple[str, ...]:
        """What an onlooker should know, a word or two each: `moved`, `fleeing`."""
        raise NotImplementedError

    def has_moved(self) -> bool:
        """In this turn."""
        raise NotImplementedError

    def is_immobile(self) -> bool:
        """For the rest of the game."""
        return False

    def is_fleeing(self) -> bool:
        return False
