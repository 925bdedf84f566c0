"""A turn summed up from its Scenes: what was lost, and one picture of all that was done."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from msgspec.structs import replace

from engine.core.prose import count, listed, unit_title
from engine.core.scene import Aim, Blow, Cone, Event, Fallen, Loss, Mark, Scene, Trail
from engine.core.sides import SIDES, Side, other, player

MOST_LISTED = 12  # of a side's units; the losses of any others are told together


def losses_between(was: Scene, now: Scene) -> tuple[Loss, ...]:
    left = {group.id: group.left for group in now.groups}
    return tuple(
        Loss(group.id, group.side, group.name, lost, group.left - lost)
        for group in was.groups
        if (lost := group.left - left.get(group.id, 0)) > 0
    )


def losses_in_words(losses: Sequence[Loss]) -> str:
    """`{west} lost 5 models: 3 of Melee #2 and 2 of Cavalry #3 (destroyed).`"""
    return " ".join(_side_lost(side, losses) for side in SIDES) if losses else ""


def _side_lost(side: Side, losses: Sequence[Loss]) -> str:
    own = [loss for loss in losses if loss.side == side]
    if not own:
        return f"{player(side)} lost none."
    most = MOST_LISTED - (len(own) > MOST_LISTED)
    parts = [
        f"{each.lost} of {unit_title(each.unit, each.name)}{'' if each.left else ' (destroyed)'}"
        for each in own[:most]
    ]
    if rest := own[most:]:
        parts.append(f"{sum(each.lost for each in rest)} of {count(len(rest), 'other unit')}")
    return f"{player(side)} lost {count(sum(each.lost for each in own), 'model')}: {listed(parts)}."


def from_the_turn_of(side: Side, events: Sequence[Event]) -> list[Event]:
    """The events from where a turn of that side begins. None if no such turn does."""
    return list(
        dropwhile(lambda each: (each.scene.kind, each.scene.side) != ("turn", side), events)
    )


def recap(scenes: Sequence[Scene], now: Scene) -> Scene:
    """The position `now`, marked with the enemy's moves and attacks and with all who fell.

    The first of the scenes is the position before any of that.
    """
    enemy = other(now.side)
    fallen = [m for scene in scenes[1:] for m in scene.marks if isinstance(m, Fallen)]
    marks = (*_moves(scenes[1:], enemy, now), *_attacks(scenes[1:], enemy), *fallen)
    return replace(now, marks=marks, losses=losses_between(scenes[0], now))


def _moves(scenes: Sequence[Scene], side: Side, now: Scene) -> Iterator[Mark]:
    """One trail for each unit that is still on the table, however many moves it made."""
    theirs = {group.id for group in now.groups if group.side == side and group.pieces}
    trails: dict[int, Trail] = {}
    for mark in (mark for scene in scenes for mark in scene.marks):
        if isinstance(mark, Trail) and mark.unit in theirs:
            before = trails.get(mark.unit) or Trail(mark.unit, (), (), 0)
            path, inches = before.path + mark.path, before.inches + mark.inches
            trails[mark.unit] = Trail(mark.unit, (), path, inches, mark.style)
    yield from trails.values()


def _attacks(scenes: Sequence[Scene], side: Side) -> Iterator[Mark]:
    """One line for each unit and target, however many models shot or struck."""
    lines: dict[object, Blow] = {}
    for scene in scenes:
        theirs = {group.id for group in scene.groups if group.side == side}
        aims = tuple(m for m in scene.marks if isinstance(m, Aim) and m.unit in theirs)
        blows = [m for m in scene.marks if isinstance(m, Blow) and m.side == side]
        if aims:
            blows += [
                Blow(side, m.start, m.end, "shot") for m in scene.marks if isinstance(m, Cone)
            ]
        if blows and scene.kind != "declare":
            lines[aims, blows[0].style] = blows[len(blows) // 2]
    yield from lines.values()
