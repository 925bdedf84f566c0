"""A finished picture as a PNG file."""

import struct
from io import BytesIO

from isal import isal_zlib
from PIL import Image
from PIL.PngImagePlugin import putchunk

from render.paint.palette import PALETTE

LARGEST_PNG = 250_000
SIGNATURE = b"\x89PNG\r\n\x1a\n"
INDEXED = bytes((8, 3, 0, 0, 0))  # 8 bits a pixel, from a palette, with no interlacing


def encode(image: Image.Image) -> bytes:
    """ISA-L packs the rows as tightly as Pillow's zlib at level 2, in a fifth of the time."""
    png = BytesIO()
    png.write(SIGNATURE)
    putchunk(png, b"IHDR", struct.pack("!II", *image.size), INDEXED)
    putchunk(png, b"PLTE", PALETTE)
    # Each row begins with a zero, for no filter. The padding of the row before serves as that.
    rows = memoryview(image.tobytes("raw", "P", image.width + 1))[:-1]
    packer = isal_zlib.compressobj(1)
    putchunk(png, b"IDAT", packer.compress(b"\0"), packer.compress(rows), packer.flush())
    putchunk(png, b"IEND")
    for level in (5, 9):  # a busy hand-over needs the first, and a table of lava the second
        if png.tell() > LARGEST_PNG:
            image.save(png := BytesIO(), "PNG", compress_level=level)
    return png.getvalue()
