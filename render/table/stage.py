"""A window onto the table while it is being drawn."""

from collections.abc import Sequence
from typing import TypeVar

from engine.core.scene import Piece, Scene
from render.art.livery import Tints
from render.paint.canvas import Box, Canvas, Edges, Pixel, Sprite, around
from render.paint.lettering import Plate, plate
from render.paint.palette import INK, Colour
from render.paint.strokes import Strokes, paces
from render.table.camera import Camera
from render.table.labels import Label, LabelSpace

Boxed = TypeVar("Boxed", bound=Edges)


class Layer:
    """Strokes, and sprites on top of them, kept until it is their turn to be drawn."""

    def __init__(self) -> None:
        self._strokes: dict[Colour, Strokes] = {}
        self.sprites: list[tuple[Sprite, Pixel]] = []

    def strokes(self, colour: Colour) -> Strokes:
        return self._strokes.setdefault(colour, Strokes(colour))

    def lay(self, canvas: Canvas) -> None:
        for strokes in self._strokes.values():
            strokes.lay(canvas)
        canvas.centre_each(self.sprites)


class Stage:
    """Marks are drawn in any order, and the stage puts each in its layer.

    From the bottom up: the canvas, the units' outlines, `under` with the litter,
    the models, `over` with the effects, the labels, and `top` with the models' badges.
    """

    def __init__(self, scene: Scene, camera: Camera, canvas: Canvas, tints: Tints) -> None:
        self.scene = scene
        self.camera = camera
        self.hands_over = scene.losses is not None
        self.tints = tints
        self.numbered: set[int] = set()  # the units whose models are counters
        self.canvas = canvas
        self.ground = LabelSpace(self.canvas.box)
        self.labels: list[Label] = []
        self.under, self.over, self.top = Layer(), Layer(), Layer()

    def litter(self, sprite: Sprite, centre: Pixel) -> None:
        self.under.sprites.append((sprite, centre))
        self.ground.bar(around(centre, sprite.width * 0.8, sprite.height * 0.8))

    def effect(self, sprite: Sprite, centre: Pixel) -> None:
        self.over.sprites.append((sprite, centre))
        self.ground.bar(around(centre, sprite.width, sprite.height))

    def badge(self, sprite: Sprite, centre: Pixel) -> None:
        """Something on a model that neither an arrow nor a label's tail may hide."""
        self.top.sprites.append((sprite, centre))
        self.ground.bar(around(centre, sprite.width, sprite.height))

    def keep_clear(self, path: Sequence[Pixel], width: int = 22) -> None:
        in_view = filter(self.canvas.box.grown(width).holds, paces(path, width))
        self.ground.bar(*[around(pixel, width, width) for pixel in in_view])

    def tag(self, words: str, colour: Colour, beside: Sequence[Box]) -> None:
        """Ask for a few words near something, if it is in view."""
        if seen := self.seen(beside):
            self.labels.append(Label([plate(words, Plate(INK, colour, colour))], seen))

    def seen(self, boxes: Sequence[Boxed]) -> list[Boxed]:
        """Those whose centres are in view."""
        across, down = 2 * self.camera.width, 2 * self.camera.height
        return [b for b in boxes if 0 <= b[0] + b[2] <= across and 0 <= b[1] + b[3] <= down]

    def base(self, piece: Piece) -> Box:
        return self.camera.circle(piece.at, piece.base)
