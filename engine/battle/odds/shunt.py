"""The chances of a shunt, try by try, and of the answers to its decisions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from engine.battle import charging
from engine.battle.contest import contests
from engine.battle.field import Field
from engine.battle.fling import landing
from engine.battle.lava import doom
from engine.battle.odds.outlooks import objection, percent
from engine.battle.odds.rehearsal import arrived
from engine.battle.party import Foe, Party
from engine.battle.shunt import flung_charger
from engine.battle.shunt_charge import (
    check_shuntable,
    check_shunter,
    on_bridge,
    opponent_of,
    way_to_shunt,
)
from engine.battle.split import pending_splits, strays_of
from engine.battle.strikes import to_strike
from engine.core.dice import chance_of
from engine.core.measuring import in_contact
from engine.core.odds import Odds, Outlook, binomial, gathered
from engine.core.orders import FlingAim, SplitChoice
from engine.core.placing import nearest_free_ground
from engine.core.prose import count
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model


class Standoff(NamedTuple):
    """How a shunt stands between two tries."""

    within_reach: tuple[Model, ...]  # the target's models that a charger still to try touches
    kills: int = 0
    losses: int = 0
    spent: bool = False  # the present charger has been moved or killed


def shunt_odds(field: Field, party: Party, foe: Foe, aim: FlingAim) -> Odds:
    if party.tank:
        raise Illegal(f"A tank cannot shunt. Ask about “runover {party.id}” instead.")
    target, state = check_shuntable(field.state, foe), field.state
    title = f"{party.title} shunts {target.title}"
    notes = [
        "They suppose that a charger who loses is flung toward the lava.",
        "Split units, the fight that follows, and one flung model being in another's way are "
        "left out.",
    ]

    def check() -> None:
        charging.check_quarry(field, check_shunter(field, party.id), target)
        way_to_shunt(field, party, target)

    if refused := objection(check):
        notes[:0] = [refused, "These odds suppose one charger against each model on the bridge."]
        chargers = _paired_off(state, party, target)
    else:
        field = arrived(state, party, way_to_shunt(field, party, target))
        state, chargers = field.state, field.parties[party.id].models
    if target.status.fleeing:
        certain = Outlook("Kills", (0,) * len(target.models) + (1,))
        return Odds(title, "A fleeing unit that is charged is lost", (certain,), tuple(notes[:-2]))
    chargers = [each for each in chargers if opponent_of(state, each, target.models)]
    ends = _all_tries(state, chargers, target.models, aim)
    kills = Outlook("Kills", gathered((end.kills, p) for end, p in ends.items()))
    losses = Outlook("Losses", gathered((end.losses, p) for end, p in ends.items()))
    tries = count(sum(each.profile.a + 1 for each in chargers), "try", "tries")
    summary = f"{kills.mean:.1f} kills and {losses.mean:.1f} losses on average, from up to {tries}"
    return Odds(title, summary, (kills, losses), tuple(notes))


def _paired_off(state: State, party: Party, target: Party) -> list[Model]:
    toward_us = target.unit.centre.bearing_to(party.unit.centre)
    exposed = [model for model in target.models if on_bridge(state, model)]
    return [
        replace(charger, place=enemy.at.along(toward_us, enemy.radius + charger.radius))
        for charger, enemy in zip(party.models, exposed, strict=False)
    ]


def fates(
    state: State, model: Model, aim: FlingAim, inches: int
) -> Iterator[tuple[Model | None, float]]:
    """What becomes of a flung model: None is its death."""
    down = landing(state, model, aim, inches)
    if not down or not down.in_lava:
        yield replace(model, place=down.at) if down else model, 1
    elif doom(model) or not (ground := nearest_free_ground(state, model, down.at)):
        yield None, 1
    else:
        saves = binomial(model.wounds - 1, chance_of(model.profile.save or 7))
        for left, chance in enumerate(saves):
            yield replace(model, wounds=left, place=ground) if left else None, chance


def _all_tries(
    state: State, chargers: Sequence[Model], enemies: Sequence[Model], aim: FlingAim
) -> dict[Standoff, float]:
    @cache
    def outcomes(charger: Model, opponent: Model) -> dict[tuple[Model | None, Model | None], float]:
        """What one try leaves of the two of them."""
        hits = chance_of(to_strike(charger.profile.ws, opponent.profile.ws))
        pairs: dict[tuple[Model | None, Model | None], float] = defaultdict(float)
        pairs[charger, opponent] = 1 - hits
        for (lead, far), ways in _leads(state, charger, opponent).items():
            if not lead:
                pairs[charger, opponent] += hits * ways / 36
                continue
            loser, way = (opponent, aim) if lead > 0 else (charger, FlingAim())
            for fate, chance in fates(state, loser, way, far):
                pairs[(charger, fate) if lead > 0 else (fate, opponent)] += (
                    hits * ways / 36 * chance
                )
        return pairs

    @cache
    def in_reach(model: Model | None, first: int) -> bool:
        return model is not None and any(in_contact(model, each) for each in chargers[first:])

    standoffs = {Standoff(tuple(each for each in enemies if in_reach(each, 0))): 1.0}
    for index, charger in enumerate(chargers):
        for _ in range(charger.profile.a + 1):
            before, standoffs = standoffs, defaultdict(float)
            for now, chance in before.items():
                opponent = None if now.spent else opponent_of(state, charger, now.within_reach)
                if not opponent:
                    standoffs[now] += chance
                    continue
                for (ours, theirs), p in outcomes(charger, opponent).items():
                    left = (theirs if each is opponent else each for each in now.within_reach)
                    after = Standoff(
                        tuple(each for each in left if each and in_reach(each, index)),
                        now.kills + (theirs is None),
                        now.losses + (ours is None),
                        spent=ours != charger,
                    )
                    standoffs[after] += chance * p
        before, standoffs = standoffs, defaultdict(float)
        for now, chance in before.items():
            still = tuple(each for each in now.within_reach if in_reach(each, index + 1))
            standoffs[Standoff(still, now.kills, now.losses)] += chance
    return standoffs


def _leads(state: State, charger: Model, opponent: Model) -> Counter[tuple[int, int]]:
    """How many of the 36 contests each side wins, by how far it then flings."""
    return Counter(
        ((each.lead > 0) - (each.lead < 0), each.inches(state))
        for each in contests(charger.profile.s, opponent.profile.s)
    )


def fling_odds(state: State, aim: FlingAim) -> Odds:
    step, loser = flung_charger(state)
    kills = gathered((fate is None, p) for fate, p in fates(state, loser, aim, step.inches))
    title = f"Flinging one of {state.units[loser.unit].title}: {aim}"
    return Odds(title, f"{percent(1 - kills[0])} to kill it", (Outlook("Kills", kills),))


def split_odds(state: State, choice: SplitChoice) -> Odds:
    unit, strays = strays_of(state, pending_splits(state))
    dead = len(strays) if choice == "fight" else 0
    certain = Outlook("Losses", (0,) * dead + (1,))
    return Odds(f"{unit.title}: {choice}", f"{count(dead, 'model')} lost for certain", (certain,))
