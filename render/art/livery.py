"""How the sides are told apart: west is light and round, east is dark and square."""

from typing import NamedTuple

from engine.core.sides import Side
from render.paint.lettering import Plate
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
        base=IVORY,
        rim=WHITE,
        coat=UMBER,
        trim=TAN,
        shade=TAN,
        ground=WEST_GROUND,
        plate=Plate(IVORY, INK, None, 20),
        quiet_plate=Plate(NIGHT, IVORY, TAN, 20),
        round=True,
    ),
    "east": Livery(
        base=BLUE,
        rim=SKY,
        coat=WHITE,
        trim=SKY,
        shade=NAVY,
        ground=EAST_GROUND,
        plate=Plate(BLUE, WHITE, SKY, 4),
        quiet_plate=Plate(NIGHT, SKY, BLUE, 4),
        round=False,
    ),
}
