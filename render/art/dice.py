"""Dice: solid for a pass, hollow for a failure, red for a Critical Miss, struck out if lost."""

from functools import lru_cache

from engine.core.scene import Verdict
from engine.core.sides import Side
from render.art.livery import LIVERIES
from render.paint.canvas import Sprite, Subject
from render.paint.lettering import lettering
from render.paint.palette import NIGHT, PEWTER, RED, SLATE, STEEL, WHITE
from render.paint.sketch import Sketch, rounded

DIE = 56  # at least 16 px when the picture is shown a third of its size

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0)]
PIPS = {face: _CORNERS[: face // 2 * 2] + [(0, 0)] * (face % 2) for face in range(1, 7)}


@lru_cache(maxsize=128)
def die(face: int, verdict: Verdict, side: Side, sides: int = 6) -> Sprite:
    livery = LIVERIES[side]
    rim, fill, ink = {
        "miss": (PEWTER, SLATE, STEEL),
        "lost": (PEWTER, SLATE, STEEL),
        "critical": (WHITE, RED, WHITE),
    }.get(verdict, (livery.rim, livery.base, livery.plate.ink))
    sketch = Sketch(DIE, DIE, DIE / 2, ground=NIGHT)
    for size, colour in ((1, rim), (0.9, fill)):
        if sides == 4:
            outline = [(0, -size), (size, size * 0.95), (-size, size * 0.95)]
        else:
            outline = rounded((-size, -size, size, size), size - (0.6 if livery.round else 0.78))
        sketch.shape(outline, colour)
    pips = PIPS.get(face, []) if sides == 6 else []
    for x, y in pips:
        sketch.disc((x * 0.46, y * 0.48), 0.26 if face == 1 else 0.185, ink)
    if verdict == "lost":
        sketch.line([(-0.8, 0.8), (0.8, -0.8)], RED, 0.24)
    sprite = sketch.sprite(Subject("die", f"{face} {verdict}", DIE))
    if not pips:
        size, top = (30, 17) if sides == 4 else (40, 2)
        numeral = lettering(str(face), size, ink, fill)
        sprite.indices.paste(numeral.indices, ((DIE - numeral.width) // 2, top), numeral.mask)
    return sprite
