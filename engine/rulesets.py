"""The rule sets, by the name that scenario and army files give them."""

from engine.battle import rules as battle
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.ruleset import RuleSet
from engine.core.state import State
from engine.skirmish import rules as skirmish

RULE_SETS: dict[str, RuleSet] = {
    "skirmish": skirmish.RULES,
    "battle": battle.RULES,
}


def rules_named(name: str) -> RuleSet:
    if name not in RULE_SETS:
        hint = did_you_mean(name, RULE_SETS) or f" They are {listed(RULE_SETS)}."
        raise BadSetup(f"There is no rule set “{name}”.{hint}")
    return RULE_SETS[name]


def rules_of(state: State) -> RuleSet:
    return RULE_SETS[state.scenario.rules]
