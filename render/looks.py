"""How each kind of event is announced: its name, its colour, and a sign over the unit."""

from typing import NamedTuple

from engine.core.scene import Kind
from render.paint.palette import FLAME, GOLD, MINT, SKY, STEEL, VIOLET, Colour

MOVING, SHOOTING, FIGHTING, MISHAP = MINT, GOLD, FLAME, VIOLET


class Look(NamedTuple):
    name: str
    colour: Colour
    sign: str = ""


LOOKS: dict[Kind, Look] = {
    "board": Look("BOARD", STEEL),
    "preview": Look("PREVIEW", SKY),
    "start": Look("NEW GAME", STEEL),
    "deploy": Look("DEPLOY", MOVING),
    "turn": Look("NEW TURN", STEEL),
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
    "orbital-strike": Look("FROM ORBIT", SKY),
    "join": Look("COMMAND", MOVING, "+"),
    "transport": Look("TRANSPORT", MOVING),
    "notice": Look("NOTICE", STEEL),
    "result": Look("RESULT", GOLD),
}
