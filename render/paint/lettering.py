"""Sets lines of type, bare or on a plate: labels, tags and banners.

Lines are set from cached glyphs, which is many times quicker than asking FreeType.
"""

import threading
import unicodedata
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from render.paint.canvas import Depiction, Edges, Sprite
from render.paint.core import image_of
from render.paint.palette import INK, NIGHT, WHITE, Colour, blend, index, looked_up
from render.paint.sketch import FINELY_DRAWN, Sketch

# 10 px when Discord shows the picture a third of its size. Nothing is written smaller.
SMALL = 30

FONT = files("fontpkg_fira_sans_condensed") / "files" / "FiraSansCondensed-Bold.ttf"
NO_SUCH_CHARACTER = "\uffff"
LONGEST_LINE = 240
BEARING = 1  # pixels that a line's sprite has to spare at each end
FAINTEST = 9  # of 255, the least coverage that is inked
INKED = bytes(255 * (coverage >= FAINTEST) for coverage in range(256))

_freetype = threading.Lock()  # a face must not be used by two threads at once

PLATE_HEIGHT = 40


class Glyph(NamedTuple):
    coverage: Image.Image
    edges: Edges  # from the start of the baseline
    advance: float


@lru_cache(maxsize=12)
def _font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is in every build of Pillow, so every host sets the same line.
    return ImageFont.truetype(str(FONT), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1024)
def _glyph(character: str, size: int) -> Glyph:
    with _freetype:
        font = _font(size)
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
        coverage = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(coverage).text((-left, -top), character, 255, font, "ls")
        return Glyph(coverage, (left, top, right, bottom), font.getlength(character))


@lru_cache(maxsize=1024)
def _stand_in(character: str) -> str:
    """The character if the font has it, else its plain form (`M` for `𝓜`), else nothing."""
    if character.isspace():
        return " "
    if unicodedata.category(character)[0] in "CM":
        return ""
    if _glyph(character, SMALL) != _glyph(NO_SUCH_CHARACTER, SMALL):
        return character
    plain = unicodedata.normalize("NFKD", character)
    return "" if plain == character else "".join(map(_stand_in, plain))


def drawable(text: str) -> str:
    """The text on one line, without the characters that would be drawn as boxes."""
    if text.isascii() and text.isprintable():
        return " ".join(text[:LONGEST_LINE].split())
    characters = unicodedata.normalize("NFC", text[:LONGEST_LINE])
    return " ".join("".join(map(_stand_in, characters)).split())


@lru_cache(maxsize=1024)
def width_of(text: str, size: int) -> int:
    return round(sum([_glyph(character, size).advance for character in drawable(text)]))


def shortened(text: str, size: int, room: float) -> str:
    if width_of(text, size) <= room:
        return text
    text, room = drawable(text), room - width_of("…", size)
    for kept, character in enumerate(text):
        room -= _glyph(character, size).advance
        if room < 0:
            return f"{text[:kept].rstrip()}…"
    return text


def wrapped(text: str, size: int, room: float) -> tuple[str, str]:
    """The words that fit on a line, and the rest."""
    words = drawable(text).split()
    kept = len(words)
    while kept > 1 and width_of(" ".join(words[:kept]), size) > room:
        kept -= 1
    return shortened(" ".join(words[:kept]), size, room), " ".join(words[kept:])


@lru_cache(maxsize=512)
def lettering(text: str, size: int = SMALL, colour: Colour = WHITE, on: Colour = NIGHT) -> Sprite:
    """A line of bold type, with its capitals centred in its height."""
    coverage = _coverage(text := drawable(text), size)
    indices, mask = looked_up(coverage, _inks(colour, on)), looked_up(coverage, INKED)
    return Sprite(indices, mask, Depiction("text", text, size))


def _coverage(text: str, size: int) -> Image.Image:
    coverage = Image.new("L", (width_of(text, size) + 2 * BEARING, round(size * 1.3)))
    x, baseline = float(BEARING), size
    paste = coverage.im.paste  # `ImageDraw.bitmap` checks its ink each time
    for character in text:
        glyph, (left, top, right, bottom), advance = _glyph(character, size)
        at = round(x)
        paste(255, (at + left, baseline + top, at + right, baseline + bottom), glyph.im)
        x += advance
    return coverage


@lru_cache(maxsize=96)
def _inks(colour: Colour, on: Colour) -> bytes:
    """A table from coverage to colour, which leaves the ground wherever there is too little."""
    return bytes([index(on)]) * FAINTEST + blend(on, colour)[FAINTEST:]


class Plate(NamedTuple):
    fill: Colour
    ink: Colour = INK
    rim: Colour | None = None
    rounding: int = 7


def blank_plate(style: Plate, width: int, height: int) -> Sprite:
    sketch = Sketch(width, height)
    layers = (
        [(INK, 0), (style.rim, 2), (style.fill, 4)] if style.rim else [(INK, 0), (style.fill, 2)]
    )
    for colour, inset in layers:
        x, y = width / 2 - inset, height / 2 - inset
        sketch.block((-x, -y, x, y), colour, min(max(style.rounding - inset, 0), y))
    return sketch.sprite(Depiction("plate"))


@lru_cache(maxsize=512)
def plate(text: str, style: Plate) -> Sprite:
    words = _coverage(text := drawable(text), SMALL)
    width = max((words.width + 15 + style.rounding // 3) // 4 * 4, PLATE_HEIGHT)
    blank = _label_blank(style, fine=width * PLATE_HEIGHT < FINELY_DRAWN)
    indices, mask = (_stretched(plane, width) for plane in blank)
    inked = looked_up(words, _inks(style.ink, style.fill))
    indices.paste(inked, ((width - words.width) // 2, 1), looked_up(words, INKED))
    return Sprite(indices, mask, Depiction("label", text, SMALL))


@lru_cache(maxsize=96)
def _label_blank(style: Plate, *, fine: bool) -> tuple[Image.Image, Image.Image]:
    """One to be stretched, which is drawn as finely as a plate of the width that it will have."""
    blank = blank_plate(style, 64 if fine else FINELY_DRAWN // PLATE_HEIGHT + 2, PLATE_HEIGHT)
    return blank.indices, blank.mask


def _stretched(plane: Image.Image, width: int) -> Image.Image:
    """Its two ends, with its middle column repeated between them."""
    (own, height), source = plane.size, plane.im
    end = min(own, width) // 2
    middle = source.crop((own // 2, 0, own // 2 + 1, height))
    wider = middle.resize((width, height), Image.Resampling.NEAREST)
    wider.paste(source.crop((0, 0, end, height)), (0, 0, end, height))
    wider.paste(source.crop((own - end, 0, own, height)), (width - end, 0, width, height))
    return image_of(wider)
