"""The rule sets, by the name that scenario and army files give them."""

from engine.battle import rules as battle
from engine.core.house import key_of, settled
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.ruleset import RuleSet
from engine.core.scenario import House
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
