"""The PNG file holds exactly the picture that was drawn."""

import random
import zlib
from io import BytesIO

import pytest
from PIL import Image

from render.paint.palette import PALETTE
from render.paint.png import LARGEST_PNG, encode


def speckled(width, height, colours):
    indices = random.Random(0).choices(range(colours), k=width * height)
    image = Image.frombytes("P", (width, height), bytes(indices))
    image.putpalette(PALETTE)
    return image


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (1200, 90)])
def test_every_pixel_and_colour_comes_back(size):
    image = speckled(*size, colours=len(PALETTE) // 3)
    png = encode(image)
    Image.open(BytesIO(png)).verify()
    assert Image.open(BytesIO(png)).convert("RGB").tobytes() == image.convert("RGB").tobytes()


def test_the_rows_are_one_whole_stream_with_nothing_after_the_last():
    image = speckled(3, 2, colours=200)
    packed = encode(image).partition(b"IDAT")[2]
    assert zlib.decompress(packed) == b"\0%b\0%b" % (image.tobytes()[:3], image.tobytes()[3:])


def test_a_busy_picture_is_packed_harder_to_keep_within_the_limit():
    image = speckled(1200, 1150, colours=2)
    assert len(png := encode(image)) <= LARGEST_PNG
    assert Image.open(BytesIO(png)).tobytes() == image.tobytes()
