"""What effects do to squads, and what each result of a Critical Miss does and costs."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.core.effects import Effect
from engine.core.geometry import EPSILON, within
from engine.core.measuring import least_gap
from engine.core.orders import Heading
from engine.core.play import Play
from engine.core.prose import count, inches_over, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Fallen, Fumble, Mark
from engine.core.state import State
from engine.core.units import Model, Unit
from engine.effects import EffectRules
from engine.skirmish.clash import Clash, Mishap, clash_of, minifigs
from engine.skirmish.ledger import ledger, update_ledger
from engine.skirmish.squads import SquadStatus, remove, set_status, status

MISHAP_REACH = 6
SHOVE_FOR_ONE = 3


class MishapRow(NamedTuple):
    ones: int  # the fewest that put it on offer
    effect: str


MISHAPS: dict[Mishap, MishapRow] = {
    "nothing": MishapRow(1, "only the story"),
    "disarm": MishapRow(1, "those who rolled ones sit out the next attack or Counter-attack"),
    "stumble": MishapRow(1, "the squad cannot move in its next turn"),
    "casualty": MishapRow(2, "one minifig that rolled a one dies"),
    "spoil": MishapRow(2, "the highest successful use roll is thrown away"),
    "disaster": MishapRow(3, "all but one of the minifigs that rolled ones die"),
    "abort": MishapRow(3, "the attack does no damage"),
}


class SquadEffects(EffectRules):
    model_word = "minifig"
    disarmed = "sits out its next attack or Counter-attack"
    fresh = SquadStatus()

    def kill(self, models: Sequence[Model]) -> list[Fallen]:
        return remove(self.play, models)

    def stop(self, unit: Unit) -> None:
        state = self.play.state
        own_turn = unit.side == state.side and not state.deploying
        set_status(self.play, unit.id, **{"stumbled" if own_turn else "down": True})

    def disarm(self, unit: Unit, models: Sequence[Model]) -> None:
        numbers = {*status(unit).disarmed, *(model.number for model in models)}
        set_status(self.play, unit.id, disarmed=tuple(sorted(numbers)))

    def ready(self, unit: Unit) -> None:
        self.play.change(unit.id, status=SquadStatus(moved_last_turn=status(unit).moved_last_turn))
        moved = ledger(self.play.state).moved
        update_ledger(self.play, moved=tuple(each for each in moved if each != unit.id))

    def in_question(self) -> Collection[int]:
        step = self.play.state.pending and self.play.state.pending.step
        return (step.attacker, step.defender) if isinstance(step, Clash) else ()


class MishapEffects(SquadEffects):
    """The result of the Critical Miss that is pending: a named one, or one that is built."""

    verbs = ("shove", "stop", "disarm", "kill")
    short_of_lava = settles_the_decision = True

    def __init__(self, play: Play) -> None:
        super().__init__(play)
        state, self._clash = play.state, clash_of(play.state)
        squad = state.units[self._clash.attacker]
        self.left = self._ones = len(self._clash.fumblers)
        self.attackers = state.units[self._clash.defender].models
        # Measured now, so that one effect cannot carry the next out of reach, or into it.
        self._gaps = {u.id: least_gap(u.models, squad.models) for u in state.living(squad.side)}

    def cost(self, effect: Effect) -> int:
        if isinstance(effect.to, Heading):
            return math.ceil((effect.to.inches or 0) / SHOVE_FOR_ONE - EPSILON)
        return {"stop": 1, "disarm": 2}.get(effect.verb, effect.number + 1)

    def check(self, effect: Effect) -> None:
        if effect.verb not in self.verbs:
            raise Illegal(f"A mishap cannot “{effect.verb}”. It can {listed(self.verbs, 'or')}.")
        self._check_near(effect.unit)
        super().check(effect)
        assert self.left is not None
        if (cost := self.cost(effect)) > self.left:
            rolled = count(self._ones, "one")
            has = f"{self.left} is left of" if self.left < self._ones else "the attack rolled"
            raise Illegal(
                f"“{effect}” costs {cost}, and {has} {rolled}. “stop” costs 1, “shove” 1 for each "
                f'{SHOVE_FOR_ONE}", “disarm” 2, and “kill” 1 more than it kills.'
            )

    def inflict(self, result: Mishap, effects: Sequence[Effect]) -> None:
        """What `spoil` and `abort` do to the attack is in `damage`."""
        if result == "built":
            self.carry_out(effects)
            return
        play, clash = self.play, self._clash
        fumblers = minifigs(play.state.units[clash.attacker], clash.fumblers)
        if result == "disarm":
            self.disarm(play.state.units[clash.attacker], fumblers)
        elif result == "stumble":
            self.stop(play.state.units[clash.attacker])
        fallen = self.kill({"casualty": fumblers[:1], "disaster": fumblers[:-1]}.get(result, []))
        self.said.append(MISHAPS[result].effect)
        self.marks += [Aim(clash.attacker), *fumbles(play.state, clash), *fallen]

    def _check_near(self, number: int) -> None:
        near = [unit for unit, gap in self._gaps.items() if within(gap, MISHAP_REACH)]
        if number in near:
            return
        unit = self.play.state.units.get(number)
        if number in self._gaps:
            why = f"Unit {number} is {inches_over(self._gaps[number])} away"
        elif unit:
            why = f"Unit {number} " + ("is the defender's" if unit.models else "has been destroyed")
        else:
            why = f"There is no unit {number}"
        raise Illegal(
            f"{why}. A mishap befalls the attacker's squads within {MISHAP_REACH}\" of the one "
            f"that rolled: name {listed(near, 'or')}."
        )


def fumbles(state: State, clash: Clash) -> list[Mark]:
    return [Fumble(minifig.at) for minifig in minifigs(state.units[clash.attacker], clash.fumblers)]
