"""The PNG file holds exactly the picture that was drawn."""

import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from render.paint.canvas import Canvas
from render.paint.palette import PALETTE
from render.paint.png import encode


def speckled(width, height, colours):
    canvas = Canvas(width, height)
    canvas.plane[:] = np.random.default_rng(0).integers(colours, size=(height, width))
    return canvas


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (1200, 90)])
def test_every_pixel_and_colour_comes_back(size):
    canvas = speckled(*size, colours=len(PALETTE) // 3)
    png, drawn = encode(canvas), canvas.image().convert("RGB")
    Image.open(BytesIO(png)).verify()
    assert Image.open(BytesIO(png)).convert("RGB").tobytes() == drawn.tobytes()


def test_the_rows_are_one_whole_stream_with_nothing_after_the_last():
    canvas = speckled(3, 2, colours=200)
    packed = encode(canvas).partition(b"IDAT")[2]
    assert zlib.decompress(packed) == b"".join(b"\0" + row.tobytes() for row in canvas.plane)


def test_a_busy_picture_is_packed_harder_to_keep_within_the_limit():
    canvas = speckled(1200, 1150, colours=2)
    assert len(png := encode(canvas)) <= 250_000
    assert Image.open(BytesIO(png)).tobytes() == canvas.plane.tobytes()
