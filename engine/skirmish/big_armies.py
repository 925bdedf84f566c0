"""Big Armies: a d4 says how many squads may move."""

from collections import Counter
from collections.abc import Iterable

from engine.core.dice import plain
from engine.core.play import Play
from engine.core.prose import count
from engine.core.refusals import Illegal
from engine.core.scenario import Scenario
from engine.core.sides import player
from engine.core.state import State
from engine.core.units import Unit
from engine.skirmish.ledger import enter, ledger

SMALL_ARMY = 4


def is_on(scenario: Scenario, squads: Iterable[Unit]) -> bool:
    setting = scenario.house.get("big_armies", "auto")
    if setting == "auto":
        return max(Counter(squad.side for squad in squads).values(), default=0) > SMALL_ARMY
    return setting == "on"


def roll_for_the_turn(play: Play) -> None:
    if not ledger(play.state).big_armies:
        return
    side, face = play.state.side, play.die(4)
    enter(play, may_move=face, moved=())
    everyone = len(play.state.living(side)) <= face
    outcome = "every squad may move" if everyone else f"{count(face, 'squad')} may move"
    roll = plain("Big Armies d4", side, [face], sides=4)
    play.tell(
        "notice", f"{player(side)} rolls for Big Armies", outcome, rolls=[roll], pictured=False
    )


def check_moves_left(state: State, wanted: int = 1) -> None:
    turn = ledger(state)
    left = turn.may_move - len(turn.moved)
    if turn.big_armies and wanted > left:
        still = f"only {left} more may" if left else "no more may. Any squad may still attack"
        raise Illegal(
            f"Big Armies lets {count(turn.may_move, 'squad')} move this turn, so {still}."
        )


def count_move(play: Play, squad: int) -> None:
    if ledger(play.state).big_armies:
        enter(play, moved=(*ledger(play.state).moved, squad))
