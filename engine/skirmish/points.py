"""The formula's price of a squad. The sheet's four come to about 100 points each.

In a straight fight numbers count twice, once for the dice and once for the losses that can be
borne. So a minifig costs the root of its harm times its hardiness. Shots from afar and first
blows meet no answer, so they cost the same however frail the minifig is.
"""

import math
from statistics import fmean

from engine.core.dice import chance_of
from engine.core.profiles import SquadType
from engine.skirmish.squads import SQUADS

USUAL_SQUAD = 100
DEAR_SQUAD = 125  # an army is flagged if its home-made squads cost more, on average
FOR_A_MINIFIG, FOR_A_FREE_KILL = 12.5, 42
FOR_A_SQUAD = 15  # however weak, it counts as one towards the victory
LEAST_RISK = 0.005  # from a blow, for Armour that none of the sheet's squads gets through
USUAL_MOVE, USUAL_RANGE, BEST_ARMOUR = 4, 6, 6  # of the sheet's squads


def squad_points(squad: SquadType) -> int:
    speed = max(squad.move - USUAL_MOVE, 0)  # standing still is no handicap, so it earns nothing
    kills = _kills(squad)
    harm = kills + chance_of(squad.use) / 2  # a Counter-attack heeds no Armour
    minifig = FOR_A_MINIFIG * math.sqrt(harm / _risk(squad)) * (1 + speed / 24)
    free_attacks = max(squad.range / USUAL_RANGE, 0.75) if squad.range else 0.25
    minifig += FOR_A_FREE_KILL * kills * free_attacks * (1 + speed / 8)
    whole: float = FOR_A_SQUAD
    if squad.range:  # even one shooter wins on losses, if the enemy cannot catch it or harm it
        whole += 4 * speed + 25 * max(squad.armour - BEST_ARMOUR, 0)
    return round(whole + squad.minifigs * minifig)


def _through(attacker: SquadType, defender: SquadType) -> float:
    return chance_of(defender.armour - attacker.damage)


def _kills(squad: SquadType) -> float:
    """The chance that one minifig kills, standing still, against a Parry."""
    rolls = (face + bool(squad.range) for face in range(2, 7))
    unparried = sum(1 - chance_of(roll) for roll in rolls if roll >= squad.use) / 6
    return unparried * fmean(_through(squad, enemy) for enemy in SQUADS.values())


def _risk(squad: SquadType) -> float:
    return max(fmean(_through(enemy, squad) for enemy in SQUADS.values()), LEAST_RISK)
