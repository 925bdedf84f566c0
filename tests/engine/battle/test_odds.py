"""The odds against icepool, which shares no arithmetic with them, and the referee's own dice."""

import math
from collections import Counter
from itertools import zip_longest

import pytest
from icepool import Die, d6, lowest
from icepool import map as each_case
from msgspec.structs import replace

from engine import preview, referee
from engine.battle.odds import outlooks
from engine.battle.rules import RULES
from engine.core.dice import SeededDice
from engine.core.odds import EXACT_WORK, Budget, TooCostly
from engine.core.orders import End
from engine.core.refusals import Illegal
from engine.notation import parse
from engine.rulesets import decision_of, quickened
from tests.engine.battle.forces import (
    CARBINE,
    FIST,
    FLAMER,
    LANCE,
    MELTA,
    MORTAR,
    RIFLE,
    SOLDIER,
    TROOPER,
    WALKER,
    battle,
    block,
    hero,
    mixed,
    row,
    tank,
    troopers,
    unit,
)
from tests.engine.playing import play


def odds(game, line):
    (order,) = parse(line)
    return RULES.odds(game.state, order)


def chances(game, line, label="Kills"):
    return next(each.chances for each in odds(game, line).outlooks if each.label == label)


def exactly(die):
    return pytest.approx([float(die.probability(n)) for n in range(max(die.outcomes()) + 1)])


def passes(*needs):
    """1 if dice reach each of these numbers in turn, else 0."""
    return lowest(Die([1]), *((d6 >= each).if_else(1, 0) for each in needs))


def test_rifles_on_troopers():
    game = battle(troopers(1, *block(3, 20), weapons=[RIFLE]), troopers(11, *block(4, 30)))
    unsaved = lowest(passes(3, 4), (d6 < 3).if_else(1, 0))
    assert chances(game, "shoot 1 11") == exactly(lowest(6 @ unsaved, 4))


def test_twin_guns_on_a_model_of_several_wounds():
    gun = replace(CARBINE, shots=4, ap=3, traits=("twin",))
    game = battle(troopers(1, (20, 18), weapons=[gun]), hero(11, (30, 18)))
    hits = (d6.reroll([1, 2], depth=1) >= 3).if_else(1, 0)
    lost = lowest(4 @ lowest(hits, passes(4), (d6 < 4).if_else(1, 0)), 3)
    assert chances(game, "shoot 1 11", "Wounds") == exactly(lost)
    assert chances(game, "shoot 1 11") == exactly(lost // 3)


@pytest.mark.parametrize(("rule", "second_rolls"), [("pinning", 0), ("master", 1), ("twin", 3)])
def test_a_hot_gun_burns_on_each_one_that_is_not_rolled_again(rule, second_rolls):
    def ones(*faces):
        again = [face for face in faces if face < 3][:second_rolls]
        return faces.count(1) - again.count(1) + len(again) @ (d6 == 1).if_else(1, 0)

    gun = replace(CARBINE, shots=3, traits=("hot", rule))
    game = battle(troopers(1, (20, 18), weapons=[gun], w=2, save=None), unit(11, (30, 18)))
    dies = (each_case(ones, d6, d6, d6) >= 2).if_else(1, 0)
    assert chances(game, "shoot 1 11", "Losses") == exactly(dies)


def test_a_melta_on_the_blockade():
    game = battle(troopers(1, (42, 18), weapons=[MELTA]))
    damage = (2 @ d6 + 8).map(lambda total: 0 if total < 13 else d6 + 1 - 2 * (total == 13))
    wrecked = lowest(passes(3), (damage >= 3).if_else(1, 0))
    assert chances(game, "shoot 1 blockade", "Wrecked") == exactly(wrecked)


@pytest.mark.parametrize(("size", "hits"), [(4, d6), (11, 2 @ d6)])
def test_a_run_over(size, hits):
    game = battle(tank(5, (24, 18)), troopers(11, *block(size, 30)))
    assert chances(game, "runover 5 11") == exactly(lowest(hits @ passes(2), size))


def test_a_shunt_between_two_models():
    def settle(hit, ours, theirs):
        """In the middle of the bridge, a total of 6 or more reaches the lava."""
        ours, theirs = ours + 4, theirs + 3
        if hit < 3 or ours == theirs:
            return "again"
        return "moved" if max(ours, theirs) < 6 else "kill" if ours > theirs else "loss"

    one_try = each_case(settle, d6, d6, d6)
    both = one_try.map(lambda result: one_try if result == "again" else result)
    game = battle(troopers(1, (26, 18)), unit(11, (33, 18)))
    assert chances(game, "shunt 1 11") == exactly((both == "kill").if_else(1, 0))
    assert chances(game, "shunt 1 11", "Losses") == exactly((both == "loss").if_else(1, 0))


def test_a_charge_in_which_the_survivor_strikes_back():
    game = battle(troopers(1, (26, 18)), unit(11, (30, 18)))
    killed = lowest(2 @ passes(3, 3), 1)
    lost = lowest(1 - killed, passes(4, 5), (d6 < 3).if_else(1, 0))
    assert chances(game, "charge 1 11") == exactly(killed)
    assert chances(game, "charge 1 11", "Losses") == exactly(lost)


MIXED = mixed(11, block(6, 30), [replace(SOLDIER, count=4, save=5), replace(TROOPER, count=2, w=2)])
GUNS = [replace(TROOPER, weapons=(gun,)) for gun in (FLAMER, RIFLE, MORTAR, LANCE)]
BRAWLERS = [replace(TROOPER, count=2, a=2), replace(TROOPER, weapons=(FIST,))]
TRIALS = 500


@pytest.mark.parametrize(
    ("units", "line"),
    [
        ([mixed(1, [(24, 18), (22, 16), (22, 20), (22, 22)], GUNS), MIXED], "shoot 1 11"),
        ([troopers(1, (14, 18), weapons=[replace(MORTAR, shots=2)]), MIXED], "shoot 1 11"),
        (
            [
                troopers(1, *block(3, 14), weapons=[LANCE]),
                tank(11, (30, 18), facing=0, weapons=[LANCE]),
            ],
            "shoot 1 11",
        ),
        ([tank(1, (24, 18)), MIXED], "runover 1 11"),
        ([troopers(1, *block(3, 27)), MIXED], "shunt 1 11"),
    ],
)
def test_the_referees_own_dice_agree(units, line):
    game, dice, (order,) = battle(*units), SeededDice(1), parse(line)
    kills = Counter()
    for _ in range(TRIALS):
        state = referee.apply(game.state, "west", order, dice).state
        while state.pending:
            answer = decision_of(state).standing.answer_from(state, quickened({}))
            state = referee.apply(state, state.pending.who, answer, dice).state
        kills[game.alive(11) - len(state.units[11].models)] += 1
    assert_agrees(kills, odds(game, line).outlooks[0].chances)


def test_the_referees_own_fights_agree():
    game, dice = battle(mixed(1, block(3, 27), BRAWLERS), MIXED), SeededDice(2)
    charged, kills = play(game, "charge 1 11").state, Counter()
    for _ in range(TRIALS // 2):
        fight = referee.apply(charged, "west", End(), dice).events[0].scene
        kills[6 - sum(group.left for group in fight.groups if group.id == 11)] += 1
    assert_agrees(kills, chances(game, "charge 1 11"))


def assert_agrees(seen, expected):
    trials = seen.total()
    assert max(seen) < len(expected)
    assert sum(expected) == pytest.approx(1)
    for number, chance in enumerate(expected):
        spread = (trials * chance * (1 - chance)) ** 0.5
        assert abs(seen[number] - trials * chance) <= 3.5 * spread + 1


@pytest.mark.parametrize("line", ["shoot 1 11", "charge 1 11", "shunt 1 11", "runover 5 11"])
def test_a_unit_out_of_reach_gets_odds_with_a_note(line):
    ours = troopers(1, *block(3, 13), weapons=[CARBINE]), tank(5, (20, 21))
    answer = odds(battle(*ours, unit(11, *row(3, 40))), line)
    assert answer.notes[0].startswith("Not allowed now. Unit")
    assert "suppose" in answer.notes[1]
    assert answer.outlooks[0].mean > 0.5


def test_the_odds_warn_of_burning_friends():
    game = battle(troopers(1, (20, 18), weapons=[FLAMER]), unit(2, (23, 18)), unit(11, (27, 18)))
    assert "As aimed, it also hits 1 base of your own." in odds(game, "shoot 1 11").notes


def test_the_odds_of_each_answer():
    game = battle(hero(1, (30, 18)), unit(11, *row(3, 33, step=2.5)))
    flung = play(game, "east: standing fling ask", "shunt 1 11", dice="4  1 6")
    assert chances(flung, "fling lava") == pytest.approx((8 / 9, 1 / 9))
    assert chances(flung, "fling west") == (1,)
    split = play(game, "shunt 1 11 north 4", dice="4  6 1")
    assert (chances(split, "fight", "Losses"), chances(split, "regroup", "Losses")) == (
        (0, 1),
        (1,),
    )


@pytest.mark.parametrize("line", ["move 1 east", "fling lava", "runover 1 11", "shoot 1 11"])
def test_what_has_no_odds_is_refused(line):
    with pytest.raises(Illegal):
        odds(battle(unit(1, (20, 18)), unit(11, (25, 18))), line)


BRUTES = replace(TROOPER, count=3, w=3, a=2, i=2, save=4)
CLAWS = replace(FIST, name="Claws", traits=("rending 5", "brutal", "master"))
BLAST = replace(MORTAR, shots=2, traits=("blast", "rending", "master"))
MOTLEY = mixed(
    11,
    block(6, 30),
    [
        replace(TROOPER, count=2, w=5, save=2, a=3, i=2),
        replace(TROOPER, count=2, w=2, t=2, save=5, traits=("feel-no-pain",)),
        replace(TROOPER, count=2, w=4, save=None, invulnerable=5, i=6),
    ],
)
HAIL = replace(CARBINE, shots=6, s=4, traits=("rending 4", "brutal 3", "shred"))
NEEDLES = [  # too weak to wound unless they rend
    replace(CARBINE, name=f"Needle {n}", shots=6, s=1, traits=(f"rending {n}", "shred"))
    for n in (3, 5, 6)
]
WALKERS = unit(11, *block(3, 31), of=WALKER, traits="walker hull", base=1, weapons=[LANCE])


@pytest.mark.parametrize(
    ("units", "line"),
    [
        ([troopers(1, *block(3, 27)), MIXED], "shunt 1 11"),
        ([troopers(1, *block(4, 26), w=3), troopers(11, *block(5, 30), w=3)], "shunt 1 11"),
        ([troopers(1, *block(4, 26), s=6), troopers(11, *block(5, 30))], "shunt 1 11 north 1"),
        ([mixed(1, block(6, 26), [*BRAWLERS, BRUTES]), MIXED], "charge 1 11"),
        ([troopers(1, *block(3, 27), weapons=[CLAWS]), MIXED], "charge 1 11"),
        ([troopers(1, *block(3, 27), weapons=[FIST]), WALKERS], "charge 1 11"),
        ([troopers(1, *block(3, 14), weapons=[BLAST]), MIXED], "shoot 1 11"),
        ([troopers(1, *block(3, 22), weapons=[HAIL]), MOTLEY], "shoot 1 11"),
        *(([troopers(1, *block(3, 22), weapons=[gun]), MOTLEY], "shoot 1 11") for gun in NEEDLES),
        ([troopers(1, *block(3, 27), a=4, w=2, weapons=[CLAWS]), MOTLEY], "charge 1 11"),
        (
            [troopers(1, *block(2, 27), a=9, w=2, s=6), troopers(11, *block(2, 30), w=6)],
            "shunt 1 11",
        ),
        ([troopers(1, *block(3, 13), a=3, w=2), MOTLEY], "shunt 1 11"),
        ([troopers(1, *block(6, 14), weapons=[LANCE]), WALKERS], "shoot 1 11"),
        ([tank(1, (24, 18)), MIXED], "runover 1 11"),
    ],
)
def test_sampled_odds_say_about_and_are_within_a_point_of_the_exact(units, line, monkeypatch):
    game = battle(*units)
    monkeypatch.setattr(outlooks, "Budget", lambda: Budget(math.inf))
    exact = odds(game, line)
    monkeypatch.setattr(outlooks, "Budget", lambda: Budget(0))
    sampled = odds(game, line)
    assert (exact.samples, sampled.samples) == (None, 17_000)
    assert sampled.summary.startswith("about ")
    assert not exact.summary.startswith("about ")
    assert sampled == odds(game, line)
    for ours, theirs in zip(sampled.outlooks, exact.outlooks, strict=True):
        pairs = zip_longest(ours.chances, theirs.chances, fillvalue=0)
        assert max(abs(one - another) for one, another in pairs) < 0.01
        assert ours.mean == pytest.approx(theirs.mean, abs=0.05)


def test_the_panel_goes_without_odds_that_would_have_to_be_sampled():
    game = battle(troopers(1, *block(12, 25), w=9, a=10), troopers(11, *block(12, 31), w=9))
    options = {str(each.order): each for each in referee.options(game.state)}
    shunt, charge = options["shunt 1 11"], options["charge 1 11"]
    assert odds(game, "shunt 1 11").samples
    listed = preview.with_odds(game.state, [charge, shunt])
    assert listed == [replace(charge, note=odds(game, "charge 1 11").summary), shunt]
    assert preview.preview(game.state, shunt.order).odds is None


def test_a_fight_that_is_sure_to_overrun_a_budget_leaves_most_of_it_unspent():
    kinds = [replace(TROOPER, count=2, w=15, a=10, i=i) for i in range(1, 11)]
    game = battle(mixed(1, block(20, 14), kinds), mixed(11, block(20, 34), kinds))
    budget, (charge,) = Budget(EXACT_WORK), parse("charge 1 11")
    with pytest.raises(TooCostly):
        RULES.odds(game.state, charge, budget)
    budget.spend(EXACT_WORK / 2)


@pytest.mark.parametrize(("models", "against"), [(30, "each model"), (35, "each of 30 models")])
def test_a_shunt_out_of_reach_supposes_a_limited_number_of_chargers(models, against):
    def ranks(front):
        return [(front + n // 7 * 1.1, 14.5 + n % 7 * 1.1) for n in range(models)]

    found = odds(battle(troopers(1, *ranks(3)), troopers(11, *ranks(30))), "shunt 1 11")
    assert f"These odds suppose one charger against {against} on the bridge." in found.notes
    assert found.summary.endswith("from up to 60 tries")
