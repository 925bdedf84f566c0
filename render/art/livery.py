"""How the sides are told apart: west is light and round, east is dark and square."""

from typing import NamedTuple

from engine.core.sides import Side
from render.paint.palette import (
    BLUE,
    EAST_GROUND,
    INK,
    IVORY,
    NAVY,
    NIGHT,
    SKY,
    TAN,
    UMBER,
    WEST_GROUND,
    WHITE,
    Colour,
    Ramp,
)
from render.paint.plates import Plate
from render.paint.sketch import rounded


class Livery(NamedTuple):
    base: Colour
    rim: Colour
    coat: Colour  # a figure's main colour, which stands out against the base
    trim: Colour
    shade: Colour  # a darker base colour
    ground: Ramp
    plate: Plate
    quiet_plate: Plate  # for a bystander
    round: bool

    def footprint(self, radius: float) -> list[tuple[float, float]]:
        """The outline of a base."""
        half = radius if self.round else radius * 0.93
        return rounded((-half, -half, half, half), half if self.round else half * 0.3)


LIVERIES: dict[Side, Livery] = {
    "west": Livery(
        IVORY,
        WHITE,
        UMBER,
        TAN,
        TAN,
        WEST_GROUND,
        Plate(IVORY, INK, None, 20),
        Plate(NIGHT, IVORY, TAN, 20),
        True,
    ),
    "east": Livery(
        BLUE,
        SKY,
        WHITE,
        SKY,
        NAVY,
        EAST_GROUND,
        Plate(BLUE, WHITE, SKY, 4),
        Plate(NIGHT, SKY, BLUE, 4),
        False,
    ),
}
