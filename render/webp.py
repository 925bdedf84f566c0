"""An animated WebP put together from stills, so that only encoded frames are ever kept.

Pillow's own writer wants every frame in memory at once, and cannot drop one afterwards.
"""

from collections.abc import Iterable
from io import BytesIO

from PIL import Image

HEADER_BYTES = 44
FRAME_BYTES = 24  # besides the still
_ANIMATED = 0b10
_REPLACES_THE_LAST = 0b10


def still(image: Image.Image, quality: int) -> bytes:
    """An RGB image as a lossy bitstream chunk, without the file around it."""
    file = BytesIO()
    image.save(file, "WEBP", quality=quality, method=0)
    return file.getvalue()[12:]


def animated(frames: Iterable[tuple[bytes, int]], size: tuple[int, int]) -> bytes:
    """A file that loops over stills of one size, each shown for so many milliseconds."""
    extent = _number(size[0] - 1) + _number(size[1] - 1)
    chunks = [
        _chunk(b"VP8X", _number(_ANIMATED, 4) + extent),
        _chunk(b"ANIM", b"\0\0\0\xff" + _number(0, 2)),
    ]
    for bitstream, duration in frames:
        header = bytes(6) + extent + _number(duration) + _number(_REPLACES_THE_LAST, 1)
        chunks.append(_chunk(b"ANMF", header + bitstream))
    return _chunk(b"RIFF", b"".join([b"WEBP", *chunks]))


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + _number(len(content), 4) + content + bytes(len(content) % 2)


def _number(value: int, width: int = 3) -> bytes:
    return value.to_bytes(width, "little")
