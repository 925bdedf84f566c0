"""Taking models out of the game, and what their units must remember of it."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from engine.battle.party import Party, party_of
from engine.battle.status import Losses, mark, record, status_of
from engine.core.play import Play
from engine.core.scene import Fallen
from engine.core.sides import SIDES, Side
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
        if len(party.members) > 1 and not play.state.units[party.id].models:
            for character in party.members[1:]:
                part_ways(play, character.id)
            _pass_on(play, party.id, party.members[1].id)
    return fallen


def _pass_on(play: Play, unit: int, heir: int) -> None:
    """For the rest of the turn the first survivor is that unit: its losses, and enemies' target."""
    mark(play, heir, losses=status_of(play.state.units[unit]).losses)
    for enemy in play.state.living():
        deeds = status_of(enemy).deeds
        if deeds.shot_at == unit:
            record(play, enemy.id, shot_at=heir)
        if deeds.crushed == unit:
            record(play, enemy.id, crushed=heir)


def part_ways(play: Play, character: int) -> None:
    """A character takes with it all that its unit has done this turn."""
    unit = party_of(play.state, character).unit
    status = replace(status_of(unit), losses=Losses(), regrouping=False)
    play.change(character, joined=None, inside=unit.inside, status=status)


def count_shunted(play: Play, parties: Sequence[Party]) -> dict[Side, int]:
    """Deaths by shunting count as wounds in the fight that follows, and then not as losses."""
    deaths = dict.fromkeys(SIDES, 0)
    for party in parties:
        deaths[party.side] += party.status.losses.shunt
        for member in party.members:
            was = status_of(play.state.units[member.id]).losses
            mark(play, member.id, losses=Losses(fight=was.fight + was.shunt, other=was.other))
    return deaths
