"""The results that a Critical Miss can have."""

from typing import NamedTuple

from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.refusals import Illegal
from engine.core.scene import Fallen
from engine.skirmish.clash import Clash, Mishap, minifigs
from engine.skirmish.squads import note, remove


class Row(NamedTuple):
    ones: int  # the fewest that put it on offer
    effect: str


MISHAPS: dict[Mishap, Row] = {
    "nothing": Row(1, "only the story"),
    "disarm": Row(1, "those who rolled ones sit out the next attack or Counter-attack"),
    "stumble": Row(1, "the squad cannot move in its next turn"),
    "casualty": Row(2, "one minifig that rolled a one dies"),
    "spoil": Row(2, "the highest successful use roll is thrown away"),
    "disaster": Row(3, "all but one of the minifigs that rolled ones die"),
    "abort": Row(3, "the attack does no damage"),
}


def on_offer(clash: Clash) -> list[Mishap]:
    return [mishap for mishap, row in MISHAPS.items() if row.ones <= len(clash.fumblers)]


def usual(clash: Clash) -> Mishap:
    ones = len(clash.fumblers)
    return "disarm" if ones == 1 else "casualty" if ones == 2 else "disaster"


def check_on_offer(clash: Clash, mishap: Mishap) -> None:
    if mishap not in on_offer(clash):
        raise Illegal(
            f"“{mishap}” takes {MISHAPS[mishap].ones} ones, and this attack rolled "
            f"{count(len(clash.fumblers), 'one')}. Choose {listed(on_offer(clash), 'or')}."
        )


def befall(play: Play, clash: Clash, mishap: Mishap) -> list[Fallen]:
    """What a result does to the squad. What `spoil` and `abort` do to the attack is in `damage`."""
    fumblers = minifigs(play.state.units[clash.attacker], clash.fumblers)
    match mishap:
        case "disarm":
            note(play, clash.attacker, disarmed=tuple(sorted(clash.fumblers)))
        case "stumble":
            note(play, clash.attacker, stumbled=True)
        case "casualty":
            return remove(play, fumblers[:1])
        case "disaster":
            return remove(play, fumblers[:-1])
    return []
