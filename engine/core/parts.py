"""The pieces of a game's state that only its rule set understands.

A rule set subclasses these together with a frozen, tagged msgspec Struct. `RuleSet.parts` gathers
its classes, so that a saved game can be read back.
"""

from typing import ClassVar

from engine.core.scene import Figure, Sign


class Part:
    __slots__ = ()

    def at_stake(self) -> tuple[tuple[int, int], ...]:
        """Of a pending decision's step: the keys of the models that the answer may kill."""
        return ()


class Ledger(Part):
    """What a rule set keeps for the whole game."""

    __slots__ = ()

    emblem: ClassVar[Figure] = "trooper"  # stands for each player in a picture
    cover_saves: ClassVar[bool] = True  # cover is a save, so that its number matters


class Status(Part):
    """What a unit has done, and what has befallen it."""

    __slots__ = ()

    def conditions(self) -> tuple[str, ...]:
        """What an onlooker should know, a word or two each: `moved`, `fleeing`."""
        raise NotImplementedError

    def sign(self, model: int) -> Sign:
        """What a picture marks the model with that number as."""
        return "fleeing" if self.is_fleeing() else ""

    def has_moved(self) -> bool:
        """In this turn."""
        raise NotImplementedError

    def is_immobile(self) -> bool:
        """For the rest of the game."""
        return False

    def is_fleeing(self) -> bool:
        return False
