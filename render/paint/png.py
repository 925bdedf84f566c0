"""A finished picture as a PNG file."""

import struct
import zlib
from io import BytesIO

import numpy as np
from isal import isal_zlib
from PIL.PngImagePlugin import putchunk

from render.paint.canvas import Canvas
from render.paint.palette import PALETTE

LARGEST_ROWS = 249_000  # bytes once packed, which keeps the file within 250 kB
SIGNATURE = b"\x89PNG\r\n\x1a\n"
INDEXED = bytes((8, 3, 0, 0, 0))  # 8 bits a pixel, from a palette, with no interlacing


def encode(canvas: Canvas) -> bytes:
    """ISA-L packs a picture as tightly as `Image.save` does at level 2, and far more quickly."""
    height, width = canvas.plane.shape
    rows = np.empty((height, 1 + width), np.uint8)
    rows[:, 0], rows[:, 1:] = 0, canvas.plane  # each begins with its filter, which is none
    packed = isal_zlib.compress(rows.data, 1)
    for level in (4, 6, 9):  # for a busy hand-over, or a table that is nearly all lava
        if len(packed) > LARGEST_ROWS:
            packed = zlib.compress(rows.data, level)
    png = BytesIO()
    png.write(SIGNATURE)
    putchunk(png, b"IHDR", struct.pack("!II", width, height), INDEXED)
    putchunk(png, b"PLTE", PALETTE)
    putchunk(png, b"IDAT", packed)
    putchunk(png, b"IEND")
    return png.getvalue()
