"""A whole game as an animation."""

from collections.abc import Sequence
from io import BytesIO

from engine.core.scene import Scene
from render.names import Names
from render.picture import draw


def animation(scenes: Sequence[Scene], names: Names, limit: int) -> bytes:
    """An animated WebP of at most `limit` bytes."""
    while True:
        first, *rest = (draw(scene, names) for scene in scenes)
        webp = BytesIO()
        first.save(webp, "WEBP", save_all=True, append_images=rest, duration=900, method=0)
        if webp.tell() <= limit or not rest:
            return webp.getvalue()
        scenes = scenes[::2]
