"""Weapons and duels for the tests of special rules. Traits are joined by commas."""

from msgspec.structs import replace

from engine.core.profiles import Weapon
from render.words import roll_in_words
from tests.engine.battle.forces import TANK, TROOPER, open_battle
from tests.engine.playing import placed


def traits(text):
    return tuple(filter(None, text.split(", ")))


def gun(rules="", **changes):
    plain = Weapon(name="Gun", kind="assault", range=24, s=4, traits=traits(rules))
    return replace(plain, **changes)


def blade(rules="", **changes):
    return replace(Weapon(name="Blade", kind="melee", traits=traits(rules)), **changes)


def model(rules="", *weapons, of=TROOPER, **changes):
    return replace(of, traits=traits(rules), weapons=weapons, **changes)


def squad(number, at, *models, rules="", **entry):
    return placed(number, at, name="Unit", model=models, traits=traits(rules), **entry)


def ours(*weapons, rules="", x=30, **changes):
    return squad(1, [(x, 18)], model("", *weapons, **changes), rules=rules)


def theirs(*weapons, rules="", count=1, x=38, **changes):
    at = [(x + 1.2 * n, 18) for n in range(count)]
    return squad(11, at, model("", *weapons, count=count, **changes), rules=rules)


def our_tank(*weapons, rules="", x=18):
    return squad(1, [(x, 18)], model("", *weapons, of=TANK), rules=f"tank, {rules}")


def their_tank(*weapons, rules="", x=38, **changes):
    return squad(11, [(x, 18)], model("", *weapons, of=TANK, **changes), rules=f"tank, {rules}")


def duel(*units, cover=False, **changes):
    return open_battle(*units, house={"parapets": "on" if cover else "off"}, **changes)


def wounds_left(game, number=11):
    return sum(each.wounds for each in game.state.units[number].models)


def words(game):
    """Of the special rules that stand beside dice."""
    rolls = (roll for event in game.events for roll in event.scene.rolls if roll.ruled)
    return ", ".join(die.result for roll in rolls for die in roll.dice if die.result)


def dice_lines(game):
    return "\n".join(roll_in_words(roll) for event in game.events for roll in event.scene.rolls)
