"""The formula's price of a squad. The sheet's four come to about 100 points each.

In a straight fight numbers count twice, once for the dice and once for the losses that can be
borne. So a minifig costs the root of its harm times its hardiness.
"""

import math
from statistics import fmean

from engine.core.dice import chance_of
from engine.core.profiles import SquadType
from engine.skirmish.squads import SQUADS

USUAL_SQUAD = 100
DEAR_SQUAD = 125  # an army is flagged if its home-made squads cost more, on average
FOR_A_MINIFIG = 10.5
FOR_A_SQUAD = 15  # however weak, it counts as one towards the victory
LEAST_RISK = 0.005  # from a blow, for Armour that none of the sheet's squads gets through


def squad_points(squad: SquadType) -> int:
    minifig = FOR_A_MINIFIG * math.sqrt(_harm(squad) / _risk(squad))
    return round(FOR_A_SQUAD + squad.minifigs * minifig * (1 + (squad.move - 4) / 24))


def _through(attacker: SquadType, defender: SquadType) -> float:
    return chance_of(defender.armour - attacker.damage)


def _harm(squad: SquadType) -> float:
    """A Counter-attack heeds no Armour. An attack does, but from afar it meets no answer."""
    through = fmean(_through(squad, enemy) for enemy in SQUADS.values())
    free_shots = min(squad.range, 36) * (1 + squad.move / 4) / 6
    attack = chance_of(max(squad.use - bool(squad.range), 2)) * through * (1 + free_shots)
    return chance_of(squad.use) + attack


def _risk(squad: SquadType) -> float:
    return max(fmean(_through(enemy, squad) for enemy in SQUADS.values()), LEAST_RISK)
