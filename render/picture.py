"""A Scene as a PNG."""

from io import BytesIO

from PIL import Image, ImageDraw

from engine.core.scene import Scene
from render.names import Names
from render.words import status_in_words


def draw(scene: Scene, names: Names) -> Image.Image:
    scale = 600 / scene.table.width
    image = Image.new("P", (600, 40 + round(scene.table.depth * scale)), "#2c3a2c")
    pen = ImageDraw.Draw(image)
    pen.text((8, 4), f"{status_in_words(scene, names)} · {names.fill(scene.headline)}", "white")
    for group in scene.groups:
        for piece in group.pieces:
            centre = (piece.at.x * scale, 40 + piece.at.y * scale)
            pen.circle(centre, piece.base * scale / 2, "ivory" if group.side == "west" else "blue")
    return image


def picture(scene: Scene, names: Names) -> bytes:
    png = BytesIO()
    draw(scene, names).save(png, "PNG", compress_level=1)
    return png.getvalue()
