import itertools
import math
import operator
from collections import Counter
from functools import cache, partial

import icepool
import pytest

from engine import referee
from engine.core.dice import SeededDice
from engine.core.orders import Attack
from engine.core.refusals import Illegal
from engine.notation import parse
from engine.rulesets import rules_of
from engine.skirmish.attack import Defend
from engine.skirmish.clash import Suggest
from tests.engine.playing import new_game, play, position
from tests.engine.squads import ALL_MISS, cavalry, in_contact, melee, ranged, tank

# Minifigs, Use, what is added to damage, and Armour: written again here, not read from the engine.
PROFILES = {ranged: (6, 3, 0, 4), melee: (6, 3, 0, 5), cavalry: (3, 4, 2, 6), tank: (6, 4, 2, 6)}
MATCHUPS = list(itertools.product(PROFILES, repeat=2))
d6 = icepool.d6


def odds(game, line="attack 1 11"):
    return rules_of(game.state).odds(game.state, parse(line)[0])


def named(value):
    return value.args[0] if isinstance(value, partial) else None


def passes(dice, die):
    return dice @ die.map({True: 1, False: 0}) if dice else icepool.Die([0])


@cache
def lined_up(dice):
    """Every way that so many dice can fall, from low to high."""
    return d6.pool(dice).expand().map(lambda faces: tuple(sorted(faces)), star=False)


@cache
def unparried(use_rolls):
    if not use_rolls:
        return icepool.Die([0])
    kills = Counter()
    for parry_dice, ways in lined_up(len(use_rolls)).items():
        kills[sum(map(operator.lt, parry_dice, use_rolls))] += ways
    return icepool.Die(kills)


def against_a_parry(attacker, defender):
    ours, use, damage, _ = PROFILES[attacker]
    theirs, _, _, armour = PROFILES[defender]
    bonus = attacker is ranged
    through = [passes(dice, d6 + damage >= armour) for dice in range(ours + 1)]

    def successes(dice):
        return tuple(die + bonus for die in dice if die + bonus >= use)

    def attacks(rolls):
        return through[len(rolls)].map(lambda n: rolls[len(rolls) - n :])

    kills = lined_up(ours)
    for step in (successes, attacks, unparried):
        kills = kills.map(step, star=False)
    return kills.clip(0, theirs)


def against_a_counter_attack(attacker, defender, reading):
    """The kills, and the losses."""
    ours, use, damage, our_armour = PROFILES[attacker]
    theirs, their_use, their_damage, armour = PROFILES[defender]
    strikes = d6 >= their_use
    if reading == "damage":
        strikes &= d6 + their_damage >= our_armour
    hits = [passes(dice, strikes) for dice in range(theirs + 1)]

    def kills(successes):
        return passes(successes, d6 + damage >= armour).clip(0, theirs)

    def losses(successes):
        most = ours - successes if reading == "misses" else ours
        return kills(successes).map(lambda dead: hits[theirs - dead]).clip(0, most)

    used = passes(ours, d6 + (attacker is ranged) >= use)
    return used.map(kills), used.map(losses)


def chances(die):
    return pytest.approx([float(die.probability(n)) for n in range(die.max_outcome() + 1)])


@pytest.mark.parametrize(("attacker", "defender"), MATCHUPS, ids=named)
def test_kills_against_a_parry_match_icepool(attacker, defender):
    kills = against_a_parry(attacker, defender)
    assert list(odds(in_contact(attacker, defender)).outlooks[0].chances) == chances(kills)


@pytest.mark.parametrize("reading", ["written", "misses", "damage"])
def test_a_counter_attack_matches_icepool(reading):
    for attacker, defender in MATCHUPS:
        kills, losses = against_a_counter_attack(attacker, defender, reading)
        shown = odds(in_contact(attacker, defender, house={"counter": reading})).outlooks
        assert list(shown[1].chances) == chances(kills)
        assert list(shown[2].chances) == chances(losses)


def test_the_attacker_expects_to_lose_more_than_it_kills_in_13_of_the_16_matchups():
    outlooks = [odds(in_contact(*matchup)).outlooks for matchup in MATCHUPS]
    assert sum(losses.mean > kills.mean for _, kills, losses in outlooks) == 13


def trials(game, stance, how_many):
    """The referee's own kills and losses, with every Critical Miss costing nothing."""
    dice = SeededDice(1)
    declared = referee.apply(game.state, "west", Attack(1, 11), dice).state
    kills, losses = Counter(), Counter()
    for _ in range(how_many):
        state = referee.apply(declared, "east", Defend(stance), dice).state
        if state.pending:
            state = referee.apply(state, "east", Suggest("nothing"), dice).state
        kills[game.alive(11) - len(state.units[11].models)] += 1
        losses[game.alive(1) - len(state.units[1].models)] += 1
    return kills, losses


def assert_likely(counts, outlook):
    """Each count is within four standard deviations of what the odds expect."""
    total = counts.total()
    assert max(counts) < len(outlook.chances)
    for number, chance in enumerate(outlook.chances):
        assert (
            abs(counts[number] - total * chance) <= 4 * math.sqrt(total * chance * (1 - chance)) + 1
        )


@pytest.mark.parametrize(("attacker", "defender"), [(ranged, melee), (cavalry, ranged)], ids=named)
def test_the_referees_own_dice_bear_out_the_odds_of_a_parry(attacker, defender):
    game = in_contact(attacker, defender)
    kills, _ = trials(game, "parry", 600)
    assert_likely(kills, odds(game).outlooks[0])


@pytest.mark.parametrize("reading", ["written", "misses", "damage"])
def test_the_referees_own_dice_bear_out_the_odds_of_a_counter_attack(reading):
    """Only the front ranks are in range, and the defenders' rear rank falls first."""
    game = position(ranged(1, 12), ranged(11, 19, size=4), house={"counter": reading})
    kills, losses = trials(game, "counter", 600)
    assert_likely(kills, odds(game).outlooks[1])
    assert_likely(losses, odds(game).outlooks[2])


def test_the_disarmed_roll_no_dice_in_the_odds():
    lines = "attack 1 11", "parry", "suggest disarm", "accept", "end"
    game = play(in_contact(melee, tank), *lines, dice="1 1 2 2 2 2")
    assert len(odds(game, "attack 11 1").outlooks[2].chances) == 5
    assert len(odds(play(game, "end")).outlooks[0].chances) == 5


def test_a_defender_out_of_reach_has_only_the_odds_of_a_parry():
    shown = odds(position(ranged(1, 14, size=1), melee(11, 19)))
    # A die from 2 to 6 and damage of 5 or 6, and then a parry die below the use roll.
    assert [each.mean for each in shown.outlooks] == pytest.approx([(2 + 3 + 4 + 5 + 6) / 36 / 3])


def test_the_defender_sees_the_same_odds_as_the_attacker_did():
    game = in_contact()
    assert odds(play(game, "attack 1 11"), "parry") == odds(game)


def test_the_odds_of_a_charge_are_those_of_the_attack_that_it_declares():
    game = position(ranged(1, 15), melee(11, 19))
    assert odds(game, "charge 1 11").outlooks == odds(play(game, "charge 1 11"), "parry").outlooks


def test_the_odds_say_what_they_assume():
    assert "out of reach" in odds(position(melee(1, 5), melee(11, 30))).notes[0]
    spent = play(in_contact(), "attack 1 11", "parry", dice=ALL_MISS)
    assert "as if it could still attack" in odds(spent).notes[0]
    assert odds(in_contact()).notes == (
        "The chance of a Critical Miss is 67%. What it would cost is not counted.",
    )


def test_there_are_odds_only_for_attacks_between_deployed_squads():
    with pytest.raises(Illegal, match="for an attack and for a charge"):
        odds(in_contact(), "move 1 west")
    with pytest.raises(Illegal, match="deployed"):
        odds(new_game())
