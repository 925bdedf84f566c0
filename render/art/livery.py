"""The colours that carry meaning: each side's livery, and each kind of event's look."""

import math
from functools import lru_cache
from typing import NamedTuple

from engine.core.geometry import Rect, box_of, gap_between
from engine.core.scene import Group, Kind, Piece
from engine.core.sides import Side
from render.paint import palette as p
from render.paint.lettering import Plate
from render.paint.sketch import rounded

NEIGHBOURING = 5  # inches between two units

Tints = dict[int, p.Colour]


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


def tints_of(groups: tuple[Group, ...]) -> Tints:
    """Each unit's tint, by its number. A character has that of its host.

    The number decides it, unless that would give two neighbours the same. The later of them then
    takes the tint whose nearest wearer is farthest off. A vehicle is told by its shape, and
    never changes.
    """
    tints = {group.id: usual_tint(group.id, group.side) for group in groups}
    hosts = [g for g in groups if g.pieces and g.joined is None and not g.kit.front]
    if len({tints[host.id] for host in hosts}) < len(hosts):
        _tell_apart(hosts, tints)
    return {group.id: tints.get(group.joined or group.id, tints[group.id]) for group in groups}


def _tell_apart(hosts: list[Group], tints: Tints) -> None:
    areas = {group.id: area_of(group.pieces) for group in hosts}
    for host in hosts:
        own, tint = areas[host.id], tints[host.id]
        gaps = [
            gap_between(own, area) for n, area in areas.items() if n < host.id and tints[n] == tint
        ]
        if gaps and min(gaps) < NEIGHBOURING:
            room = dict.fromkeys(LIVERIES[host.side].tints, math.inf)
            for number, area in areas.items():
                if number != host.id and (worn := tints[number]) in room:
                    room[worn] = min(room[worn], gap_between(own, area))
            tints[host.id] = max(room, key=room.__getitem__)


def usual_tint(unit: int, side: Side) -> p.Colour:
    tints = LIVERIES[side].tints
    return tints[unit % len(tints)]


def area_of(pieces: tuple[Piece, ...]) -> Rect:
    return box_of([(piece.at[0], piece.at[1], piece.base / 2) for piece in pieces])


@lru_cache(maxsize=64)
def plate_of(tint: p.Colour, side: Side, *, quiet: bool = False) -> Plate:
    """A unit's label has its tint and its side's shape. A bystander's is quiet."""
    red, green, blue = tint
    rounding = LIVERIES[side].plate.rounding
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
    "proposal": Look("PROPOSAL", p.SKY, "?"),
    "effect": Look("RULING", MISHAP, "!"),
    "roll": Look("DICE", p.STEEL),
    "notice": Look("NOTICE", p.STEEL),
    "result": Look("RESULT", p.GOLD),
}
