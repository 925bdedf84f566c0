"""The passing of turns: from deployment to the last one, with the timed events between."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.core.dice import lined_up
from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.ruleset import RuleSet
from engine.core.scenario import House, HouseRule
from engine.core.sides import SIDES, Side, other, player
from engine.core.state import Result, State
from engine.core.victory import score_of, victory_of


def finish(play: Play, result: Result) -> None:
    private = {side: replace(own, queue=()) for side, own in play.state.private.items()}
    play.update(result=result, pending=None, draw_offer=None, proposal=None, private=private)
    headline = "A draw" if result.winner == "draw" else f"{player(result.winner)} wins"
    play.tell("result", headline, result.reason)


def resign(play: Play, side: Side) -> None:
    finish(play, Result(other(side), f"{player(side)} resigned."))


def draw(play: Play, side: Side) -> None:
    """Offer a draw, or accept the one on offer."""
    state = play.state
    if state.draw_offer == other(side):
        finish(play, Result("draw", "The players agreed on it."))
        return
    if state.draw_offer == side:
        raise Illegal("Your offer of a draw still stands.")
    if state.draw_offered_in.get(side) == state.turn:
        raise Illegal("You may offer a draw once a turn. Offer it again in the next.")
    play.update(draw_offer=side, draw_offered_in=state.draw_offered_in | {side: state.turn})
    stands = f"The offer stands until {player(other(side))} next ends a turn."
    play.tell("notice", f"{player(side)} offers a draw", details=[stands], pictured=False)


FIRST = HouseRule("first", "west", {side: f"{side.title()} begins each turn" for side in SIDES})
# A game of random length has five turns, a sixth on a 3+ and a seventh on a 4+.
RANDOM_TURNS = 5
ONE_MORE_TURN = {5: 3, 6: 4}


def certain_turns(house: House) -> int:
    return RANDOM_TURNS if house["turns"] == "random" else int(house["turns"])


def most_turns(house: House) -> int:
    return certain_turns(house) + len(ONE_MORE_TURN) * (house["turns"] == "random")


def losing_warning(state: State) -> str:
    """A warning for the side whose turn it is, if it is behind and may have no other turn."""
    if state.deploying or state.turn < state.last_turn:
        return ""
    score = score_of(state)
    if score.leader != other(state.side):
        return ""
    certain = "may be" if _may_go_on(state) else "is"
    return f"This {certain} your last turn, and as the game stands you lose it. {score.words}"


def begin_turn(play: Play, rules: RuleSet, turn: int, side: Side) -> None:
    play.update(turn=turn, side=side)
    last = ", the last" if turn == play.state.last_turn and not _may_go_on(play.state) else ""
    play.tell("turn", f"{player(side)}'s turn", f"turn {turn}{last}")
    rules.begin_turn(play)


def end_deployment(play: Play, rules: RuleSet) -> None:
    state = play.state
    if state.side != state.scenario.deploys_first:
        begin_turn(play, rules, state.scenario.turn, state.scenario.opening_side)
        return
    play.update(side=other(state.side))
    if not play.events:
        play.tell("notice", f"{player(state.side)} has deployed", pictured=False)


def end_turn(play: Play, rules: RuleSet, fire_events: Callable[[Play], None]) -> None:
    turn, side, scenario = play.state.turn, play.state.side, play.state.scenario
    rules.end_turn(play)
    if play.state.draw_offer == other(side):
        play.update(draw_offer=None)
    if victory_of(scenario).sudden_result(play.state):
        return
    fire_events(play)
    if side == scenario.first:
        begin_turn(play, rules, turn, scenario.last)
    elif turn < play.state.last_turn or _goes_on(play):
        begin_turn(play, rules, turn + 1, scenario.first)
    else:
        finish(play, victory_of(scenario).final_result(play.state))


def _may_go_on(state: State) -> bool:
    return state.scenario.house["turns"] == "random" and state.turn in ONE_MORE_TURN


def _goes_on(play: Play) -> bool:
    if not _may_go_on(play.state):
        return False
    turn = play.state.turn
    roll = lined_up("Another turn", play.state.side, play.dice(1), ONE_MORE_TURN[turn]).again()
    if roll.passes:
        play.update(last_turn=turn + 1)
    headline = "The game goes on" if roll.passes else "The game ends"
    play.tell("notice", headline, rolls=[roll], pictured=False)
    return bool(roll.passes)
