"""The referee's odds, boiled down to what an attack takes from each side."""

from typing import NamedTuple

from engine.core.odds import Odds, Tally

# A vehicle that is damaged but not wrecked counts as this much of a wreck.
PART_WRECK = 0.3


class Toll(NamedTuple):
    """On average: the target's wounds or wrecks, and the attacker's own models."""

    harm: float = 0
    cost: float = 0


def tolls(odds: Odds) -> list[Toll]:
    """One for each defence that the target can choose: a Parry first, where there is a choice."""
    means = {outlook.label: outlook.mean for outlook in odds.outlooks}
    if Tally.KILLS_IF_PARRIED in means:
        defences = [Toll(means[Tally.KILLS_IF_PARRIED])]
        if (kills := means.get(Tally.KILLS_IF_COUNTERED)) is not None:
            defences.append(Toll(kills, means[Tally.LOSSES_IF_COUNTERED]))
        return defences
    if Tally.WRECKED in means:
        harm = (1 - PART_WRECK) * means[Tally.WRECKED] + PART_WRECK * means[Tally.DAMAGED]
    else:
        harm = means.get(Tally.WOUNDS, means.get(Tally.KILLS, 0))
    return [Toll(harm, means.get(Tally.LOSSES, 0))]
