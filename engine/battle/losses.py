"""Taking models out of the game, and what their units must remember of it."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from engine.battle.party import party_of
from engine.battle.status import Losses, mark, status_of
from engine.core.play import Play
from engine.core.scene import Fallen
from engine.core.units import Model

Cause = Literal["fight", "shunt", "other"]


def lose(play: Play, casualties: Iterable[Model], cause: Cause) -> list[Fallen]:
    """The characters of a unit that has no models left become units of their own."""
    fallen = []
    for casualty in casualties:
        party = party_of(play.state, casualty.unit)
        losses = party.status.losses + Losses(**{cause: 1})
        hulls = {n: hull for n, hull in party.status.hulls.items() if n != casualty.number}
        mark(play, party.id, losses=losses, hulls=hulls)
        fallen += play.remove([casualty])
        if not play.state.units[party.id].models:
            for character in party.members[1:]:
                part_ways(play, character.id)
                mark(play, character.id, losses=losses)
                losses = Losses()
    return fallen


def part_ways(play: Play, character: int) -> None:
    """A character takes with it all that its unit has done this turn."""
    unit = party_of(play.state, character).unit
    status = replace(status_of(unit), losses=Losses(), regrouping=False)
    play.change(character, joined=None, inside=unit.inside, status=status)


def alter(play: Play, model: Model) -> None:
    """Put a changed model in the place of its old self."""
    models = play.state.units[model.unit].models
    play.change(model.unit, models=tuple(model if m.key == model.key else m for m in models))
