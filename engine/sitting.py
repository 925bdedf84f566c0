"""A line of orders, and all that it sets going: the queue, standing answers and defaults."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine import referee
from engine.core import orders as o
from engine.core.dice import Dice
from engine.core.refusals import Gone, Illegal, OutOfTurn, Refusal
from engine.core.scene import Event
from engine.core.sides import SIDES, Side, Speaker
from engine.core.standing import OUT_OF_TIME
from engine.core.state import Queued, State
from engine.rulesets import rules_of

LONGEST_QUEUE = 100

DiceFor = Callable[[int], Dice]  # the dice of the order with that number


class Step(Struct, frozen=True):
    """One order that was carried out."""

    speaker: Speaker
    order: o.Order
    before: State
    after: State
    events: tuple[Event, ...]
    drawn: tuple[tuple[int, int], ...]
    by_default: bool = False  # given for somebody who is absent


class Note(NamedTuple):
    """Word of a queued order that did not run, for its owner alone."""

    side: Side
    source: str
    text: str
    refused: bool  # else it had become pointless, and was dropped


class Sitting:
    """Gives orders to the referee until the game has to wait for somebody.

    The `absent` take their defaults at once: a side for the rest of this turn, since it is out
    of time, and the moderators throughout, in a game that has none.
    """

    def __init__(self, state: State, dice: DiceFor, absent: Collection[Speaker] = ()) -> None:
        self.state = state
        self.steps: list[Step] = []
        self.notes: list[Note] = []
        self._dice = dice
        self._absent = absent
        self._began = (state.turn, state.side)

    def give(self, speaker: Speaker, orders: Sequence[o.Order], source: str = "") -> None:
        """Raises a Refusal if the first order is refused; word of the others is in `notes`."""
        queueing = orders[0] == o.Queue()
        line = [order for order in orders if order != o.Queue()]
        if len(line) > LONGEST_QUEUE:
            raise Illegal(f"A queue holds at most {LONGEST_QUEUE} orders, not {len(line)}.")
        if queueing and speaker != self.state.side:
            raise OutOfTurn("Only the side whose turn it is has a queue. Use standing orders.")
        if queueing and self.state.pending:
            self._check_units(line)
            self._enqueue(line, source)
        elif speaker == self.state.side:
            self._apply(speaker, line[0])
            self._enqueue(line[1:], source, speaker)
        else:
            self._apply(speaker, line[0])
            self._answer_in_turn(speaker, line[1:], source)
        self.settle()

    def settle(self) -> None:
        """Go on for as long as the game can without anybody's word."""
        while not self.state.result and (
            self._run_next_queued() or self._answer_from_standing() or self._take_default()
        ):
            pass

    def _apply(self, speaker: Speaker, order: o.Order, *, by_default: bool = False) -> None:
        before = self.state
        self.state, events, drawn = referee.apply(
            before, speaker, order, self._dice(before.number + 1)
        )
        if self.state.number != before.number:
            self.steps.append(Step(speaker, order, before, self.state, events, drawn, by_default))

    def _answer_in_turn(self, speaker: Speaker, orders: Sequence[o.Order], source: str) -> None:
        """The other side has no queue, so the rest of its line runs now or not at all."""
        for order in orders:
            try:
                self._apply(speaker, order)
            except Refusal as refusal:
                if speaker != "moderators":
                    self.notes.append(Note(speaker, source, f"“{order}”: {refusal}", refused=True))
                return

    def _check_units(self, orders: Sequence[o.Order]) -> None:
        """What can be known to be wrong already is refused now, rather than hours later."""
        for order in orders:
            if isinstance(order, o.Answer):
                raise OutOfTurn(f"“{order}” answers a decision, and cannot wait in a queue.")
            if len(units := o.units_of(order)) == 1:
                self.state.own(units[0])
            if isinstance(order, o.Assault) and order.target != "blockade":
                self.state.enemy(order.target)

    def _enqueue(self, orders: Sequence[o.Order], source: str, side: Side | None = None) -> None:
        side = side or self.state.side
        queue = self.state.private[side].queue + tuple(Queued(each, source) for each in orders)
        if len(queue) > LONGEST_QUEUE:
            raise Illegal(
                f"A queue holds at most {LONGEST_QUEUE} orders. “queue clear” empties it."
            )
        if not self.state.result:
            self._set_queue(side, queue)

    def _set_queue(self, side: Side, queue: tuple[Queued, ...]) -> None:
        own = replace(self.state.private[side], queue=queue)
        self.state = replace(self.state, private=self.state.private | {side: own})

    def _run_next_queued(self) -> bool:
        for side in SIDES:
            queue = self.state.private[side].queue
            # A standing order is never held up by a decision: it may be the answer to it.
            if queue and (not self.state.pending or isinstance(queue[0].order, o.SetStanding)):
                self._run(side, queue[0], queue[1:])
                return True
        return False

    def _run(self, side: Side, queued: Queued, rest: tuple[Queued, ...]) -> None:
        self._set_queue(side, rest)
        try:
            self._apply(side, queued.order)
        except Gone as reason:
            text = f"“{queued.order}” was dropped. {reason}"
            self.notes.append(Note(side, queued.source, text, refused=False))
        except Refusal as reason:
            self._set_queue(side, ())
            text = f"“{queued.order}” was refused. {reason}"
            if rest:
                text += f" Not carried out: “{'; '.join(str(each.order) for each in rest)}”."
            self.notes.append(Note(side, queued.source, text, refused=True))

    def _answer_from_standing(self) -> bool:
        state = self.state
        if not state.pending or state.pending.who == "moderators":
            return False
        standing = state.private[state.pending.who].standing
        if answer := rules_of(state).standing_answer(state, standing):
            self._apply(state.pending.who, answer)
        return answer is not None

    def _take_default(self) -> bool:
        state = self.state
        assert state.waiting
        who = state.waiting.who
        same_turn = (state.turn, state.side) == self._began
        if who not in self._absent or not (same_turn or who == "moderators"):
            return False
        self._apply(who, default_order(state), by_default=True)
        return True


def default_order(state: State) -> o.Order:
    """What is done for somebody who does not answer."""
    if not state.pending:
        return o.DeployAuto() if state.deploying else o.End()
    if state.pending.who == "moderators":
        return o.Rule("roll")
    answer = rules_of(state).standing_answer(state, OUT_OF_TIME)
    assert answer is not None, "OUT_OF_TIME answers every decision"
    return answer
