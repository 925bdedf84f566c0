"""What a rule's module declares is checked when it is gathered, and not in the middle of a game."""

import dataclasses

import pytest

from engine.core.declarations import by_name
from engine.core.standing import ASK
from engine.rulesets import STANDING_ORDERS, quickened
from engine.skirmish.attack import DEFENCE


def test_one_declaration_cannot_take_the_place_of_another():
    assert by_name([("defence", DEFENCE)] * 2) == {"defence": DEFENCE}
    with pytest.raises(TypeError, match="defence is declared twice"):
        by_name([("defence", DEFENCE), ("defence", dataclasses.replace(DEFENCE))])


def test_a_decision_must_have_an_answer_for_a_player_who_is_out_of_time():
    with pytest.raises(TypeError, match="needs a standing order or a default"):
        dataclasses.replace(DEFENCE, standing=None)


@pytest.mark.parametrize("key", STANDING_ORDERS)
def test_a_standing_order_can_ask_and_in_a_quick_game_does_not(key):
    order = STANDING_ORDERS[key]
    assert {ASK, order.default, order.quick, order.out_of_time or ASK} <= set(order.choices)
    assert order.value(quickened({key: ASK})) != ASK
