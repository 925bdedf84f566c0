"""The colours that carry meaning: each side's livery, and each kind of event's look."""

from typing import NamedTuple

from engine.core.scene import Group, Kind
from engine.core.sides import Side
from render.paint import palette as p
from render.paint.lettering import Plate
from render.paint.sketch import rounded


class Livery(NamedTuple):
    """How the sides are told apart: west is light and round, east is dark and square."""

    base: p.Colour
    rim: p.Colour
    coat: p.Colour  # a figure's main colour, which stands out against the base
    trim: p.Colour
    shade: p.Colour  # a darker base colour
    ground: p.Ramp
    plate: Plate
    tints: tuple[p.Colour, ...]  # of its units
    round: bool

    def footprint(self, radius: float) -> list[tuple[float, float]]:
        """The outline of a base."""
        half = radius if self.round else radius * 0.93
        return rounded((-half, -half, half, half), half if self.round else half * 0.3)


LIVERIES: dict[Side, Livery] = {
    "west": Livery(
        base=p.IVORY,
        rim=p.WHITE,
        coat=p.UMBER,
        trim=p.TAN,
        shade=p.TAN,
        ground=p.WEST_GROUND,
        plate=Plate(p.IVORY, p.INK, None, 20),
        tints=p.WARM,
        round=True,
    ),
    "east": Livery(
        base=p.BLUE,
        rim=p.SKY,
        coat=p.WHITE,
        trim=p.SKY,
        shade=p.NAVY,
        ground=p.EAST_GROUND,
        plate=Plate(p.BLUE, p.WHITE, p.SKY, 4),
        tints=p.COOL,
        round=False,
    ),
}


def tint_of(group: Group) -> p.Colour:
    """It goes by the unit's number, so it never changes. A character has that of its host."""
    tints = LIVERIES[group.side].tints
    return tints[(group.joined or group.id) % len(tints)]


def plate_of(group: Group, *, quiet: bool = False) -> Plate:
    """A unit's label has its tint and its side's shape. A bystander's is quiet."""
    red, green, blue = tint = tint_of(group)
    rounding = LIVERIES[group.side].plate.rounding
    if quiet:
        return Plate(p.NIGHT, p.WHITE, tint, rounding)
    light = 2 * red + 7 * green + blue > 1200
    return Plate(tint, p.INK, None, rounding) if light else Plate(tint, p.WHITE, p.WHITE, rounding)


MOVING, SHOOTING, FIGHTING, MISHAP = p.MINT, p.GOLD, p.FLAME, p.VIOLET


class Look(NamedTuple):
    """How an event is announced: its name, its colour, and a sign over the unit."""

    name: str
    colour: p.Colour
    sign: str = ""


LOOKS: dict[Kind, Look] = {
    "board": Look("BOARD", p.STEEL),
    "preview": Look("PREVIEW", p.SKY),
    "start": Look("NEW GAME", p.STEEL),
    "deploy": Look("DEPLOY", MOVING),
    "turn": Look("NEW TURN", p.STEEL),
    "move": Look("MOVE", MOVING),
    "run": Look("RUN", MOVING),
    "charge": Look("CHARGE", FIGHTING),
    "declare": Look("DECLARED", SHOOTING),
    "attack": Look("ATTACK", FIGHTING),
    "critical-miss": Look("CRITICAL MISS", MISHAP),
    "suggestion": Look("SUGGESTION", MISHAP, "?"),
    "dispute": Look("DISPUTE", MISHAP, "?!"),
    "mishap": Look("MISHAP", MISHAP, "!"),
    "shoot": Look("FIRE", SHOOTING),
    "fight": Look("FIGHT", FIGHTING),
    "nerve": Look("NERVE", MISHAP, "?"),
    "flee": Look("FLEE", MISHAP, "!"),
    "shunt": Look("SHUNT", FIGHTING),
    "fling": Look("FLUNG", FIGHTING),
    "lava": Look("LAVA", FIGHTING),
    "split": Look("SPLIT", MISHAP, "÷"),
    "run-over": Look("RUN OVER", FIGHTING),
    "explosion": Look("EXPLOSION", FIGHTING),
    "blockade-hit": Look("BLOCKADE", SHOOTING),
    "blockade-wrecked": Look("WRECKED", SHOOTING),
    "orbital-strike": Look("FROM ORBIT", p.SKY),
    "join": Look("COMMAND", MOVING, "+"),
    "transport": Look("TRANSPORT", MOVING),
    "notice": Look("NOTICE", p.STEEL),
    "result": Look("RESULT", p.GOLD),
}
