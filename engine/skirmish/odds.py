"""The exact chances of an attack against either defence, leaving Critical Misses out."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.dice import chance_of
from engine.core.odds import Chances, Odds, Outlook, Tally, binomial, gathered, mean
from engine.core.state import State
from engine.skirmish.clash import Clash, Stance, armed
from engine.skirmish.damage import needed_to_use
from engine.skirmish.squads import squad_type


class Matchup(NamedTuple):
    """All that the chances depend on."""

    dice: int
    least_use: int  # the lowest use die that succeeds
    bonus: int
    through: float  # the chance that a damage roll reaches the defender's Armour
    attackers: int
    strike_back: tuple[bool, ...]  # for each defender in casualty order, whether it would roll
    counter_kills: float  # the chance that one Counter-attack die kills
    only_misses: bool


class Prospects(NamedTuple):
    parried_kills: Chances
    countered_kills: Chances
    countered_losses: Chances

    @property
    def best_defence(self) -> Stance:
        """The higher expected kills minus losses for the defender; Parry if level."""
        counter = mean(self.countered_losses) - mean(self.countered_kills)
        return "counter" if counter > -mean(self.parried_kills) + 1e-9 else "parry"


def matchup(state: State, clash: Clash) -> Matchup:
    squad, enemy = state.units[clash.attacker], state.units[clash.defender]
    reading = state.scenario.house["counter"]
    wounds = (
        chance_of(squad_type(squad).armour - squad_type(enemy).damage) if reading == "damage" else 1
    )
    ready = armed(enemy, clash.defending)
    return Matchup(
        dice=len(armed(squad, clash.attacking)),
        least_use=needed_to_use(state, clash),
        bonus=clash.bonus,
        through=chance_of(squad_type(enemy).armour - squad_type(squad).damage),
        attackers=len(squad.models),
        strike_back=tuple(minifig in ready for minifig in clash.defenders_fall),
        counter_kills=chance_of(squad_type(enemy).use) * wounds,
        only_misses=reading == "misses",
    )


@lru_cache(maxsize=4096)
def prospects(match: Matchup) -> Prospects:
    defenders = len(match.strike_back)
    parried, countered, lost = [], [], []
    for successes, used in enumerate(binomial(match.dice, chance_of(match.least_use))):
        for attacks, through in enumerate(binomial(successes, match.through)):
            if not (chance := used * through):
                continue
            kills = _unparried(successes, attacks, match.least_use, match.bonus)
            parried += [(min(n, defenders), chance * p) for n, p in enumerate(kills)]
            countered.append((min(attacks, defenders), chance))
            most = match.dice - successes if match.only_misses else match.attackers
            hits = binomial(sum(match.strike_back[attacks:]), match.counter_kills)
            lost += [(min(n, most), chance * p) for n, p in enumerate(hits)]
    return Prospects(gathered(parried), gathered(countered), gathered(lost))


@lru_cache(maxsize=4096)
def _unparried(successes: int, attacks: int, least_use: int, bonus: int) -> Chances:
    """How many attacks beat their Parry, when they carry the highest of so many use rolls.

    Goes down through the values, deciding at each how many parry dice and then how many use
    rolls show it. The use rolls that are lined up past the parry dice so far get through.
    """
    lines = np.zeros((successes + 1, attacks + 1, attacks + 1))  # by use rolls, parry dice, kills
    lines[0, 0, 0] = 1
    uses, parries, kills, next_uses = np.indices((*lines.shape, successes + 1), sparse=True)
    through = np.maximum(np.minimum(next_uses, attacks) - np.maximum(uses, parries), 0)
    leads_to = np.ravel_multi_index((next_uses, parries, kills + through), lines.shape, "clip")
    for value in range(6 + max(bonus, 0), least_use + bonus - 1, -1):
        lines = _lining_up(attacks, 1 / value if value <= 6 else 0).T @ lines
        faces_left = value - bonus - least_use + 1
        more_uses = _lining_up(successes, 1 / faces_left if value - bonus <= 6 else 0)
        shares = lines[..., None] * more_uses[:, None, None]
        lines.flat[:] = np.bincount(leads_to.ravel(), shares.ravel(), lines.size)
    return gathered(enumerate(lines.sum((0, 1)).tolist()))


@lru_cache(maxsize=256)
def _lining_up(dice: int, chance: float) -> NDArray[np.float64]:
    """From so many dice lined up to so many, when each of the others joins them by this chance."""
    return np.array(
        [(0,) * done + binomial(dice - done, chance) for done in range(dice + 1)], float
    )


def odds_of(state: State, clash: Clash, assumed: str = "") -> Odds:
    match = matchup(state, clash)
    parried, countered, lost = prospects(match)
    outlooks = [Outlook(Tally.KILLS_IF_PARRIED, parried)]
    summary = f"kills {mean(parried):.1f}"
    if clash.defending:
        summary += f" if parried; kills {mean(countered):.1f}, loses {mean(lost):.1f} if countered"
        outlooks.append(Outlook(Tally.KILLS_IF_COUNTERED, countered))
        outlooks.append(Outlook(Tally.LOSSES_IF_COUNTERED, lost))
    summary += " · in cover" * clash.covered
    fumble = 1 - (5 / 6) ** match.dice
    notes = [
        assumed,
        *(clash.modifiers if clash.covered else ()),
        "" if clash.defending else "No defender is in reach, so it must Parry.",
        f"The chance of a Critical Miss is {fumble:.0%}. What it would cost is not counted.",
    ]
    title = f"{state.units[clash.attacker].title} attacking {state.units[clash.defender].title}"
    return Odds(title, summary, tuple(outlooks), tuple(filter(None, notes)))
