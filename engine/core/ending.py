"""The end of a game, and the two ways in which players bring it about: resigning and a draw."""

from msgspec.structs import replace

from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.sides import Side, other, player
from engine.core.state import Result


def finish(play: Play, result: Result) -> None:
    private = {side: replace(own, queue=()) for side, own in play.state.private.items()}
    play.update(result=result, pending=None, draw_offer=None, private=private)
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
