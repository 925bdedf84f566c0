"""Scenes made by hand, and questions to ask of their pictures."""

import re
from functools import lru_cache

from engine.core.geometry import Point, Rect
from engine.core.scene import Die, Group, Piece, Roll, Scene
from engine.core.sides import Waiting
from engine.core.table import Blockade, Table
from render.picture import draw
from render.words import Names

NAMES = Names("Mara", "Tomás")
FIELD = Table(width=36, depth=24, west_zone=Rect(0, 0, 8, 24), east_zone=Rect(28, 0, 36, 24))
BRIDGE = Table(
    width=84,
    depth=36,
    west_zone=Rect(0, 0, 12, 36),
    east_zone=Rect(60, 0, 84, 36),
    lava=(Rect(12, 0, 60, 12), Rect(12, 24, 60, 36)),
    bridges=(Rect(12, 12, 60, 24),),
)
BLOCKADE = Blockade(area=Rect(46, 12, 48, 24), armour=13, side="east")


def unit(number, x, y, models=6, *, figure="trooper", base=1, name="Rifles", **facts):
    """Three abreast, from its north-west model. West up to 20, else east."""
    side = "west" if number <= 20 else "east"
    pieces = tuple(
        Piece(Point(x + n // 3 * (base + 0.2), y + n % 3 * (base + 0.2)), base, figure)
        for n in range(models)
    )
    usual = {"pieces": pieces, "left": models, "size": models, "facing": 90 + 180 * (number > 20)}
    return Group(id=number, side=side, name=name, **usual | facts)


def scene(*groups, **facts):
    usual = {
        "title": "Cross the Bridge",
        "table": BRIDGE,
        "turn": 2,
        "turns": 7,
        "side": "west",
        "waiting": Waiting("west", "orders"),
    }
    return Scene(groups=groups, **usual | facts)


def roll(faces, needs, label="To hit", **facts):
    dice = tuple(Die(face, "pass" if face >= needs else "miss") for face in faces)
    return Roll(label, "west", dice, needs=f"{needs}+", **facts)


def shown(of, role, names=NAMES):
    """The name and box of each thing of one role in a Scene's picture."""
    return [(subject.name, box) for subject, box in drawn(of, names).shown if subject.role == role]


def named(of, role, names=NAMES):
    return [name for name, _ in shown(of, role, names)]


def numbered(labels):
    """The units that some labels are of."""
    return {int(number) for label in labels for number in re.findall(r"(?:^|#)(\d+)", label)}


def pixels(of, names=NAMES):
    return drawn(of, names).image().convert("RGB")


@lru_cache(maxsize=4)
def drawn(of, names=NAMES):
    return draw(of, names)
