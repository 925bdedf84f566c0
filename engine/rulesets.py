"""The rule sets, by the name that scenario and army files give them, and all that they declare."""

from collections.abc import Mapping
from typing import get_args

from engine.battle import rules as battle
from engine.battle.effects import BattleEffects
from engine.core.declarations import Decision, by_name
from engine.core.effects import RulingOrder
from engine.core.orders import COMMON_ORDERS, SetStanding
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.ruleset import RuleSet
from engine.core.scenario import House, key_of, settled
from engine.core.standing import ASK
from engine.core.state import Standing, State
from engine.effects import EffectRules
from engine.skirmish import rules as skirmish
from engine.skirmish.effects import MishapEffects, SquadEffects

RULE_SETS: dict[str, RuleSet] = {
    "skirmish": skirmish.RULES,
    "battle": battle.RULES,
}
EFFECT_RULES: dict[str, type[EffectRules]] = {"skirmish": SquadEffects, "battle": BattleEffects}
ANSWER_RULES: dict[str, type[EffectRules]] = {"skirmish": MishapEffects}

ORDER_RULES = [rule for rules in RULE_SETS.values() for rule in rules.orders.values()]
PARTS = [*COMMON_ORDERS, *get_args(RulingOrder)]
PARTS += [part for rules in RULE_SETS.values() for part in rules.parts]
_STANDING = [each for rules in RULE_SETS.values() for each in rules.standing_orders]
# A standing order is read before the game is known, so no two rule sets share a key.
# Those that ask by default come first, since they are the ones that save a visit.
STANDING_ORDERS = by_name(
    (each.key, each) for each in sorted(_STANDING, key=lambda each: each.default != ASK)
)
ALWAYS_ASK: Standing = {key: ASK for key, each in STANDING_ORDERS.items() if each.default != ASK}


def rules_named(name: str) -> RuleSet:
    if name not in RULE_SETS:
        hint = did_you_mean(name, RULE_SETS) or f" They are {listed(RULE_SETS)}."
        raise BadSetup(f"There is no rule set “{name}”.{hint}")
    return RULE_SETS[name]


def house_keys(name: str) -> set[str]:
    return {rule.key for rule in rules_named(name).house_rules}


def settled_for(name: str, asked: House) -> House:
    """Every house rule of a rule set with its value. One of another rule set is refused as such."""
    for key in map(key_of, asked):
        owners = [each for each in RULE_SETS if key in house_keys(each)]
        if owners and key not in house_keys(name):
            raise BadSetup(
                f"The house rule {key} is for the {listed(owners)} rules only, "
                f"and this game is played by the {name} rules."
            )
    return settled(rules_named(name).house_rules, asked)


def rules_of(state: State) -> RuleSet:
    return RULE_SETS[state.scenario.rules]


def effect_rules(state: State) -> type[EffectRules]:
    return EFFECT_RULES[state.scenario.rules]


def answer_rules(state: State) -> type[EffectRules]:
    """The effects out of which an answer to the pending decision may be built, and their cost."""
    return ANSWER_RULES[state.scenario.rules]


def put_forward(state: State) -> Mapping[str, str]:
    """See `Decision.put_forward`. With no decision pending, nothing has been."""
    return decision_of(state).put_forward(state) if state.pending else {}


def decision_of(state: State) -> Decision:
    """The declaration of the decision that is pending."""
    assert state.pending
    return rules_of(state).decisions[state.pending.decision]


def with_standing(standing: Standing, order: SetStanding) -> Standing:
    return STANDING_ORDERS[order.key].changed(standing, order)


def standing_in_force(standing: Standing) -> list[SetStanding]:
    """The orders that would set all of these."""
    return [order for each in STANDING_ORDERS.values() for order in each.in_force(standing)]


def quickened(standing: Standing) -> Standing:
    """With an answer to whatever these would ask, as a quick game starts."""
    for key, each in STANDING_ORDERS.items():
        if each.value(standing) == ASK:
            standing = each.changed(standing, SetStanding(key, each.quick))
    return standing
