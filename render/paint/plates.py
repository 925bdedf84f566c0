"""Words on a plate: labels, tags and banners."""

from functools import lru_cache
from typing import NamedTuple

from render.paint.canvas import Sprite, Subject
from render.paint.lettering import SMALL, lettering
from render.paint.palette import INK, Colour
from render.paint.sketch import Sketch

HEIGHT = 40


class Plate(NamedTuple):
    fill: Colour
    ink: Colour = INK
    rim: Colour | None = None
    rounding: int = 7


@lru_cache(maxsize=128)
def blank(style: Plate, width: int, height: int) -> Sprite:
    sketch = Sketch(width, height)
    layers = (
        [(INK, 0), (style.rim, 2), (style.fill, 4)] if style.rim else [(INK, 0), (style.fill, 2)]
    )
    for colour, inset in layers:
        x, y = width / 2 - inset, height / 2 - inset
        sketch.block((-x, -y, x, y), colour, min(max(style.rounding - inset, 0), y))
    return sketch.sprite(Subject("plate"))


@lru_cache(maxsize=192)
def plate(text: str, style: Plate) -> Sprite:
    words = lettering(text, SMALL, style.ink, style.fill)
    # Widths go up in steps, so that many labels share a blank.
    width = max((words.width + 15 + style.rounding // 3) // 4 * 4, HEIGHT)
    backing = blank(style, width, HEIGHT)
    indices = backing.indices.copy()
    indices.paste(words.indices, ((width - words.width) // 2, 1), words.mask)
    return Sprite(indices, backing.mask, words.subject._replace(role="label"))
