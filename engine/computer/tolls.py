"""The referee's odds, boiled down to what an attack takes from each side."""

from typing import NamedTuple

from engine.core.odds import Odds

# A vehicle that is damaged but not wrecked counts as this much of a wreck.
DAMAGED = 0.3


class Toll(NamedTuple):
    """On average: the target's wounds or wrecks, and the attacker's own models."""

    harm: float = 0
    cost: float = 0


def tolls(odds: Odds) -> list[Toll]:
    """One for each defence that the target can choose: a Parry first, where there is a choice."""
    means = {outlook.label: outlook.mean for outlook in odds.outlooks}
    if "Kills against a Parry" in means:
        defences = [Toll(means["Kills against a Parry"])]
        if (kills := means.get("Kills against a Counter-attack")) is not None:
            defences.append(Toll(kills, means["Losses to the Counter-attack"]))
        return defences
    if "Wrecked" in means:
        harm = (1 - DAMAGED) * means["Wrecked"] + DAMAGED * means["Damaged or wrecked"]
    else:
        harm = means.get("Wounds", means.get("Kills", 0))
    return [Toll(harm, means.get("Losses", 0))]
