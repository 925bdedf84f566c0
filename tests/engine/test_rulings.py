"""Effects, proposals, corrections and free dice, as every game has them."""

import random

import pytest

from engine import referee
from engine.building import EffectDraft, step_of
from engine.core.dice import ScriptedDice, SeededDice
from engine.core.effects import EFFECT_VERBS, Correct, Propose
from engine.core.geometry import BEARINGS, Rect
from engine.core.orders import Deploy, Travel
from engine.core.refusals import Refusal, Unreadable
from engine.formats import saving
from engine.notation import parse
from engine.rulesets import effect_rules
from engine.skirmish.clash import Suggest
from engine.skirmish.effects import MishapEffects
from tests.engine.guarantees import check_position, is_together
from tests.engine.playing import new_game, play, random_order, refusal
from tests.engine.squads import ALL_MISS, far_apart, in_contact, melee, ranged, table_with


def corrected(game, effects):
    game = play(game, f"moderators: correct {effects}")
    check_position(game.state)
    return game


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Propose KILL unit #3 2, stop 4", "propose kill 3 2 and stop 4"),
        ('propose shove 3.2 4" ne and put 3 f5', "propose shove 3.2 northeast 4 and put 3 F5"),
        ('suggest shove 2 north 3" “it; bolts”', 'suggest shove 2 north 3 "it; bolts"'),
        ("dispute disarm 2 and stop 1 'oops'", 'dispute disarm 2 and stop 1 "oops"'),
        ('correct put 2 10.5,18: "misclick"', 'correct put 2 10.5,18 "misclick"'),
        ('propose kill 3"and stop 4"', 'propose kill 3 "and stop 4"'),
        ('propose a take-back "wrong unit"', 'propose takeback "wrong unit"'),
        ("roll D20", "roll 1d20"),
        ('/roll 2 d6 + 3 "does it hold?"', 'roll 2d6+3 "does it hold?"'),
        ("roll 50d100-1", "roll 50d100-1"),
        ('rule stop 1 "a draw"', 'rule stop 1 "a draw"'),
        ("rule roll", "rule roll"),
    ],
)
def test_it_is_read_as_people_type_it_and_written_so_that_it_reads_back(typed, read):
    order, end = parse(f"{typed}; end")
    assert (str(order), str(end)) == (read, "end")
    assert parse(read) == [order]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("propose kil 3", "Did you mean “kill”?"),
        ("propose", "kill, wound, heal"),
        ("propose kill 3 0", "from 1 up"),
        ("propose kill 3 and", "kill, wound, heal"),
        ("propose shove 3 north", "a distance"),
        ("propose put 3", "a square or a point"),
        ("propose kill 3 because", "“because” does not belong"),
        ("propose " + " and ".join(["stop 1"] * 9), "at most 8 effects"),
        ("kill 3", "follows “propose”"),
        ("roll", "needs dice"),
        ("roll 51d6", "1 to 50 dice"),
        ("roll 2d1", "2 to 100 sides"),
        ("roll 1d101", "2 to 100 sides"),
        (f'roll d6 "{"x" * 301}"', "at most 300"),
    ],
)
def test_what_cannot_be_read_is_refused_with_what_would_work(typed, why):
    with pytest.raises(Unreadable, match=why):
        parse(typed)


@pytest.mark.parametrize(
    ("effects", "why"),
    [
        ("kill 7", "The units are 1 and 11"),
        ("kill 1 7", "The most is “kill 1 6”"),
        ("kill 1.7", "the last is 1.6"),
        ("heal 1", "no lost wounds"),
        ("revive 1", "no dead"),
        ("stop 1.2", "Say “stop 1”"),
        ("put 1 Z9", "off the table"),
        ("kill 1 6 and stop 1", "Only “revive”"),
    ],
)
def test_an_effect_that_cannot_apply_is_refused_with_what_would_work(effects, why):
    assert why in refusal(in_contact(), f"propose {effects}")
    assert why in refusal(in_contact(), f"moderators: correct {effects}")


def test_a_model_is_named_by_its_place_among_the_living():
    assert corrected(in_contact(), "kill 1.2 and wound 1.2").living(1) == [1, 4, 5, 6]


def test_a_put_keeps_the_units_shape_or_goes_as_near_as_it_fits():
    game = in_contact(table=table_with(lava=(Rect(0, 0, 8, 8),)))
    moved = corrected(game, "put 1 C5")
    assert (moved.state.units[1].centre, moved.at(1)) == (pytest.approx((10, 18)), (10.55, 18))
    for square in ("B2", "18.6,12"):
        assert is_together(corrected(game, f"put 1 {square}").state.units[1].models)


def test_a_shove_flies_over_others_and_lava_kills():
    game = in_contact(table=table_with(lava=(Rect(0, 0, 36, 8),)))
    assert corrected(game, "shove 1 east 5").at(1) == (22.5, 12)
    assert corrected(game, "shove 1 north 3").alive(1) == 4


def test_stop_holds_for_the_next_turn_of_either_side():
    game = corrected(far_apart(), "stop 1 and stop 11")
    game = play(game, "move 1 east 1", "end")
    assert "cannot move" in refusal(game, "move 11 west")
    game = play(game, "end")
    assert "cannot move" in refusal(game, "move 1 east")
    play(game, "end", "move 11 west", "end", "move 1 east")


def test_a_squad_that_is_made_ready_acts_again_even_among_big_armies():
    game = play(far_apart(house={"big_armies": "on"}, dice="1"), "move 1 east 1")
    assert play(corrected(game, "ready 1"), "move 1 east 1").at(1) == (7, 12)


def test_a_correction_can_end_the_game():
    assert corrected(in_contact(), "kill 11 6").winner == "west"


def test_a_correction_leaves_a_pending_decision_its_models():
    game = play(in_contact(melee, ranged, melee(2, 5)), "attack 1 11")
    assert "once it is made" in refusal(game, "moderators: correct kill 11")
    game = corrected(game, "kill 2 and put 11 H1")
    assert play(game, "parry", dice=ALL_MISS).waiting == "west orders"


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("correct kill 11", "A player has “propose”"),
        ("moderators: propose kill 11", "A moderator has “correct”"),
        ("moderators: agree", "between the players"),
        ("west: agree", "for East to answer"),
        ("west: decline", "for East to answer"),
        ("propose takeback", "needs the stored game"),
    ],
)
def test_each_is_for_those_who_may_give_it(line, why):
    assert why in refusal(play(in_contact(), "propose kill 11"), line)


def test_a_proposal_may_come_from_either_player_but_not_during_a_decision():
    game = play(in_contact(), "east: propose kill 1")
    assert (game.alive(1), game.events[0].shown.left("west")) == (6, 5)
    assert play(game, "west: agree").alive(1) == 5
    assert "after that" in refusal(play(game, "attack 1 11"), "east: propose kill 1")


@pytest.mark.parametrize("line", ["move 1 west 1", "end", "moderators: correct stop 1"])
def test_a_proposal_lapses_with_the_next_order_that_changes_the_table(line):
    assert "no proposal" in refusal(play(in_contact(), "propose kill 11", line), "east: agree")


def test_a_proposal_outlasts_what_changes_nothing_and_gives_way_to_the_next():
    game = play(in_contact(), "propose kill 11", "draw", "standing suggest usual")
    assert play(game, "roll d6", "east: agree", dice="3").alive(11) == 5
    assert play(game, "propose kill 11 2", "east: agree").alive(11) == 4


def test_each_player_has_three_proposals_and_ten_rolls_a_turn():
    game = play(in_contact(), *["propose stop 11"] * 3, *["roll d6"] * 10, dice="1 " * 10)
    game = play(game, "east: propose stop 1", "end")
    assert "3 proposals a turn" in refusal(game, "west: propose stop 11")
    assert "10 rolls a turn" in refusal(game, "west: roll d6")
    play(game, "end", "propose stop 11", "roll d6", dice="1")


def test_free_dice_change_nothing_but_the_count_of_orders():
    before = play(in_contact(), "attack 1 11").state
    (order,) = parse('roll 2d20+3 "does it hold?"')
    after, (event,), drawn = referee.apply(before, "moderators", order, ScriptedDice([17, 4]))
    assert (event.scene.outcome, event.story, drawn) == ("24", "does it hold?", ((20, 17), (20, 4)))
    changed = [
        name for name in after.__struct_fields__ if getattr(after, name) != getattr(before, name)
    ]
    assert changed == ["number", "asides", "rationed"]
    assert after.is_at(before.number)
    assert not after.is_at(before.number - 1)


def _typed_at_random(state, chance):
    """Often wrong: any verb for any unit, dead or alive."""
    effects = []
    for _ in range(chance.choice([1, 1, 2, 3])):
        verb, unit = chance.choice(EFFECT_VERBS), chance.choice(list(state.units))
        point = (
            f"{chance.uniform(0, state.table.width):.2f},{chance.uniform(0, state.table.depth):.2f}"
        )
        rest = {
            "shove": f"{chance.choice(list(BEARINGS))} {chance.uniform(0.1, 30):.2f}",
            "put": point,
            "revive": f"{chance.randint(1, 3)} and put {unit} {point}",
            "kill": chance.randint(1, max(len(state.units[unit].models), 1)),
        }.get(verb, "")
        effects.append(f"{verb} {unit}{chance.choice(['', '', '', '.1', '.2'])} {rest}")
    return parse(f"correct {' and '.join(effects)}")[0]


def _built_at_random(rules, state, chance):
    """By the builder's own choices, which are all legal, and read back as a control holds them."""
    draft = EffectDraft()
    while True:
        builder = step_of(rules, state, EffectDraft.read(str(draft)), "")
        picks = builder.picks
        assert len(str(builder.draft)) <= 68
        if builder.finished and (not picks or chance.random() < 0.5):
            return builder.draft.effects
        draft = chance.choice(picks).draft


class CountedDice(SeededDice):
    rolled = 0

    def roll(self, sides=6):
        self.rolled += 1
        return super().roll(sides)


@pytest.mark.parametrize(
    ("scenario", "seed"),
    [
        ("skirmish", 1),
        ("three-flags", 2),
        ("ruined-outpost", 6),
        ("big-armies", 3),
        *(("cross-the-bridge", n) for n in (4, 5)),
    ],
)
def test_random_effects_keep_the_tables_guarantees_and_the_game_goes_on(scenario, seed):
    chance, dice, state = random.Random(seed), CountedDice(seed), new_game(scenario).state
    applied = set()
    for _ in range(90):
        if not state.waiting:
            break
        if state.waiting.decision == "suggestion":
            effects = _built_at_random(MishapEffects, state, chance)
            speaker, order = state.waiting.who, Suggest("built", effects=effects)
        elif (kind := chance.random()) < 0.45:
            speaker, order = "moderators", _typed_at_random(state, chance)
        elif kind < 0.6 and not state.pending:
            speaker = "moderators"
            order = Correct(_built_at_random(effect_rules(state), state, chance))
            referee.apply(state, "west", Propose(order.effects), ScriptedDice([]))
        else:
            speaker, order = state.waiting.who, random_order(state, chance)
            kind = 0 if isinstance(order, Travel | Deploy) else kind
        rolled = dice.rolled
        try:
            state = referee.apply(state, speaker, order, dice).state
        except Refusal:
            assert kind < 0.45, f"“{order}” was on offer"
            assert dice.rolled == rolled
            continue
        applied.update(effect.verb for effect in getattr(order, "effects", ()))
        check_position(state)
        for unit in state.living():
            assert len({m.number for m in unit.models}) == len(unit.models) <= unit.size
            assert all(0 < m.wounds <= m.profile.w for m in unit.models)
            assert {m.place is None for m in unit.models} == {not unit.on_table}
            assert state.deploying or unit.on_table == (unit.inside is None)
            assert all(state.units[n].models for n in (unit.inside, unit.joined) if n)
    assert saving.load_state(saving.dump(state)) == state
    assert applied >= {"kill", "shove", "put", "stop"}
