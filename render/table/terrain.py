"""What lies on the table: its ground, terrain and objectives, and the blockade."""

from typing import NamedTuple

from msgspec.structs import replace

from engine.core.scene import Objective, Scene
from engine.core.sides import Side
from engine.core.table import SQUARE, Blockade, Table
from render.art.blockade import blockade
from render.paint.canvas import Box, Canvas
from render.paint.coats import lay
from render.paint.palette import PEWTER, STEEL, mix
from render.table.camera import Camera
from render.table.ground import ground, masonry, shadow
from render.table.scenery import OVERHANG, draw_objective, draw_piece

GRID = mix(PEWTER, STEEL, 0.5)


class Backdrop(NamedTuple):
    """The part of a Scene that seldom changes between two pictures."""

    table: Table
    goal: Side | None
    parapets: bool
    objectives: tuple[Objective, ...]
    blockade: Blockade | None

    @classmethod
    def of(cls, scene: Scene) -> "Backdrop":
        return cls(scene.table, scene.goal, scene.parapets, scene.objectives, scene.blockade)


def draw_terrain(canvas: Canvas, camera: Camera, backdrop: Backdrop) -> None:
    bare = replace(backdrop.table, terrain=())
    coats = ground(bare, backdrop.goal, backdrop.parapets, camera.scale)
    lay(canvas, coats, camera.left, camera.top)
    for piece in backdrop.table.terrain:
        draw_piece(canvas, camera, piece)
    beside_walls = backdrop.table.terrain if backdrop.table.walls else ()
    reaches = [camera.box(piece.area.grown(OVERHANG)) for piece in beside_walls]
    for wall in backdrop.table.walls:  # what stops a move must never be hidden
        if any(map(camera.box(wall).overlaps, reaches)):
            lay(canvas, masonry(camera, wall))
    for objective in backdrop.objectives:
        draw_objective(canvas, camera, objective)
    barrier = backdrop.blockade
    if barrier and (box := camera.box(barrier.area)).overlaps(canvas.box):
        lay(canvas, [shadow(camera, barrier.area)])
        canvas.centre(blockade(max(box.width, 2), max(box.height, 2), barrier.hits), box.centre)


def draw_grid(canvas: Canvas, camera: Camera, table: Table) -> None:
    """Pale lines between the squares, so that a model's square can be read in a crowd."""
    left, top, right, bottom = camera.box(table.area)
    pitch = round(SQUARE * camera.scale)
    for x in range(left + pitch, right, pitch):
        canvas.fill(Box(x - 1, top, x + 1, bottom), GRID)
    for y in range(top + pitch, bottom, pitch):
        canvas.fill(Box(left, y - 1, right, y + 1), GRID)
