"""The marks of an attack: who aims at whom, lines of fire, blows, casualties and fumbles."""

import math
from collections.abc import Sequence

from engine.core.scene import Aim, Blow, Fallen, Flight, Fumble, Trail
from engine.core.sides import SIDES
from render.action import pieces_of
from render.art.effects import badge, bracket, spark
from render.art.livery import FIGHTING, LIVERIES, LOOKS, SHOOTING
from render.art.models import fallen
from render.paint.canvas import Box, bounds
from render.paint.lettering import Plate, plate
from render.paint.palette import RED, WHITE
from render.paint.sketch import arc
from render.paint.strokes import along, part
from render.table.labels import Label
from render.table.stage import Stage

MOST_BLOWS = 8  # of one side; more lines than this only hide the table


def draw_aim(stage: Stage, aim: Aim) -> None:
    scene, look = stage.scene, LOOKS[stage.scene.kind]
    actor = [stage.base(piece) for piece in pieces_of(scene, aim.unit)]
    if aim.target == "blockade":
        target = [stage.camera.box(scene.blockade.area)] if scene.blockade else []
    else:
        target = [stage.base(piece) for piece in pieces_of(scene, aim.target)]
    answered = any(isinstance(m, Aim) and m.unit == aim.target for m in scene.marks)
    if target and not answered:
        _brackets(stage, bounds(target + _lost(stage, aim)).grown(12))
    if actor and look.sign and not any(isinstance(mark, Fumble) for mark in scene.marks):
        first = min(actor, key=lambda box: box.top)
        stage.effect(badge(look.sign, look.colour), (first.centre[0], first.top - 20))
    shown = any(isinstance(mark, Blow | Trail | Flight | Fumble) for mark in scene.marks)
    if actor and target and not shown:
        _intent(stage, actor, target)


def draw_blows(stage: Stage, blows: Sequence[Blow]) -> None:
    for side in SIDES:
        own = [blow for blow in blows if blow.side == side]
        step = math.ceil(len(own) / MOST_BLOWS) if own and not stage.hands_over else 1
        for blow in own[::step]:
            (_shot if blow.style == "shot" else _strike)(stage, blow)


def draw_fallen(stage: Stage, casualties: Sequence[Fallen]) -> None:
    camera = stage.camera
    for side in SIDES:
        pieces = [casualty.piece for casualty in casualties if casualty.side == side]
        for piece in pieces:
            sprite = fallen(piece.figure, side, camera.span(piece.base))
            stage.litter(sprite, camera.pixel(piece.at))
        seen = stage.seen([stage.base(piece) for piece in pieces])
        if seen and not stage.hands_over:  # where the losses are listed under the table
            style = Plate(RED, WHITE, WHITE, LIVERIES[side].plate.rounding)
            heap = [box for box in seen if math.dist(box.centre, seen[0].centre) < 4 * camera.scale]
            stage.labels.append(Label([plate(f"−{len(pieces)}", style)], heap, RED))


def draw_fumble(stage: Stage, fumble: Fumble) -> None:
    x, y = stage.camera.pixel(fumble.at)
    sign = LOOKS[stage.scene.kind].sign or "!"
    radius = stage.camera.scale * 0.5
    stage.over.strokes(RED).line(arc((x, y), radius, steps=20), 5)
    stage.effect(badge(sign, RED, WHITE), (x, y - radius * 0.2 - 24))


def _lost(stage: Stage, aim: Aim) -> list[Box]:
    """Where the target's casualties stood."""
    sides = [group.side for group in stage.scene.groups if group.id == aim.target]
    marks = stage.scene.marks
    if any(isinstance(mark, Flight) for mark in marks):
        return []
    return [stage.base(m.piece) for m in marks if isinstance(m, Fallen) and m.side in sides]


def _shot(stage: Stage, blow: Blow) -> None:
    scale = stage.camera.scale
    line = [stage.camera.pixel(blow.start), stage.camera.pixel(blow.end)]
    line = part(line, scale * 0.55, math.dist(*line) - scale * 0.55)
    tracer = (stage.over if stage.hands_over else stage.under).strokes(SHOOTING)
    shaft = tracer.head(line, 24)
    if stage.scene.kind == "declare" or stage.hands_over:
        tracer.dashes(shaft, 4, 8, 12)
    else:
        tracer.line(shaft, 5)
        stage.litter(spark(round(scale * 0.8), SHOOTING), line[0])
    stage.keep_clear(line)


def _strike(stage: Stage, blow: Blow) -> None:
    scale = stage.camera.scale
    line = [stage.camera.pixel(blow.start), stage.camera.pixel(blow.end)]
    span = math.dist(*line)
    if span > scale * 2.4:
        thrust = stage.under.strokes(FIGHTING)
        thrust.line(thrust.head(part(line, 0, span - scale * 0.5), 20), 5)
        stage.keep_clear(line)
    elif stage.scene.kind != "declare":
        stage.effect(spark(round(scale * 0.8), FIGHTING), along(line, span / 2))


def _intent(stage: Stage, actor: list[Box], target: list[Box]) -> None:
    """An arrow from a unit to its target, when nothing else joins them."""
    start = min(actor, key=lambda box: math.dist(box.centre, bounds(target).centre))
    end = min(
        (box.nearest(start.centre) for box in target), key=lambda p: math.dist(p, start.centre)
    )
    span = math.dist(start.centre, end)
    if span > start.width / 2 + 30:
        line = part([start.centre, end], start.width / 2 + 6, span - 4)
        arrow = stage.over.strokes(LOOKS[stage.scene.kind].colour)
        arrow.dashes(arrow.head(line, 26), 6, 10, 14)
        stage.keep_clear(line)


def _brackets(stage: Stage, box: Box) -> None:
    arm = 10
    for x, dx in ((box.left, arm), (box.right, -arm)):
        for y, dy in ((box.top, arm), (box.bottom, -arm)):
            stage.effect(bracket(dx > 0, dy > 0), (x + dx, y + dy))
