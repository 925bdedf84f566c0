"""A line of orders, and all that it sets going: the queue, standing answers and defaults."""

from collections.abc import Callable, Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine import referee
from engine.core import orders as o
from engine.core.dice import CommittedDice, Dice
from engine.core.effects import Agree
from engine.core.options import Option
from engine.core.prose import inches
from engine.core.refusals import Gone, Illegal, OutOfTurn, Refusal
from engine.core.scene import Event
from engine.core.sides import SIDES, Side, Speaker, other
from engine.core.state import Queued, State
from engine.offloading import offloaded
from engine.rulesets import decision_of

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
    unasked: bool = False  # that, or given by a standing order


class Note(NamedTuple):
    """Word of a queued order that did not run, for its owner alone."""

    side: Side
    source: str
    text: str
    refused: bool  # else it had become pointless, and was dropped


class OrderRunner:
    """Gives orders to the referee until the game has to wait for somebody.

    The `absent` take their defaults at once: a side for the rest of this turn, since it is out
    of time, and the moderators throughout, in a game that has none. The `agreeable` agree to every
    proposal.
    """

    def __init__(
        self,
        state: State,
        dice: DiceFor,
        absent: Collection[Speaker] = (),
        agreeable: Collection[Side] = (),
    ) -> None:
        self.state = state
        self.steps: list[Step] = []
        self.notes: list[Note] = []
        self._dice = dice
        self._absent, self._agreeable = absent, agreeable
        self._began = (state.turn, state.side)

    def give(self, speaker: Speaker, orders: Sequence[o.Order], source: str = "") -> None:
        """Raises a Refusal only while nothing has changed; word of any later one is in `notes`."""
        now, later = self._sorted_out(speaker, orders)
        if now:
            self.apply(speaker, now[0])
        if speaker != "moderators":
            rest = [Queued(order, source) for order in (*now[1:], *later)]
            self._go_on(speaker, rest, at_once=len(rest) - len(later))
        self.settle()

    def settle(self) -> None:
        """Go on for as long as the game can without anybody's word."""
        while not self.state.result and (
            self._agree()
            or self._run_next_queued()
            or self._answer_from_standing()
            or self._take_default()
        ):
            pass

    def _sorted_out(
        self, speaker: Speaker, orders: Sequence[o.Order]
    ) -> tuple[list[o.Order], list[o.Order]]:
        """The orders of a line that are given at once, and those that join the queue."""
        state = self.state
        line = [order for order in orders if order != o.Queue()]
        if state.result:
            raise OutOfTurn("The game is over.")
        if not line:
            raise Illegal("There is no order there.")
        if speaker != state.side:
            if o.Queue() in orders:
                raise OutOfTurn("Only the side whose turn it is has a queue. Use standing orders.")
            if speaker == "moderators" and len(line) > 1:
                raise OutOfTurn("The moderators give one order at a time.")
            return line, []
        now: list[o.Order] = []
        if not (state.pending and orders[0] == o.Queue()):
            # Private orders do not wait behind an older queue: they may be meant to stop it.
            now = [line[0], *takewhile(lambda order: isinstance(order, o.Private), line[1:])]
        later = line[len(now) :]
        waiting = 0 if o.ClearQueue() in now else len(state.private[state.side].queue)
        if waiting + len(later) > LONGEST_QUEUE:
            hint = "“queue clear” empties it." if waiting else "Give fewer at a time."
            raise Illegal(f"A queue holds at most {LONGEST_QUEUE} orders. {hint}")
        if state.pending and o.Queue() in orders:
            self._check_can_wait(later)
        return now, later

    def _check_can_wait(self, orders: Sequence[o.Order]) -> None:
        """What can be known to be wrong already is refused now, rather than hours later."""
        for order in orders:
            if isinstance(order, o.Answer):
                raise OutOfTurn(f"“{order}” answers a decision, and cannot wait in a queue.")
            if len(units := o.units_of(order)) == 1:
                self.state.own(units[0])
            if isinstance(order, o.Assault) and order.target != "blockade":
                self.state.enemy(order.target)

    def _go_on(self, side: Side, line: Sequence[Queued], at_once: int) -> None:
        """Give so many orders of a line now, and queue the others."""
        for place, queued in enumerate(line[:at_once]):
            if self.state.result or not self._attempt(side, queued, line[place + 1 :]):
                return
        if not self.state.result:
            self._set_queue(side, (*self.state.private[side].queue, *line[at_once:]))

    def apply(self, speaker: Speaker, order: o.Order) -> None:
        """One order alone, without what it sets going."""
        before = self.state
        try:
            self.state, events, drawn = referee.apply(
                before, speaker, order, self._dice(before.number + 1)
            )
        except Illegal as reason:
            if isinstance(order, o.Assault) and before.waiting == (speaker, "orders"):
                raise type(reason)(f"{reason}{_advice(before, order)}") from None
            raise
        if self.state.number != before.number:
            self.steps.append(Step(speaker, order, before, self.state, events, drawn))

    def _attempt(self, side: Side, queued: Queued, rest: Sequence[Queued]) -> bool:
        """Give an order, or leave its owner a note. Returns whether the rest may follow it."""
        try:
            self.apply(side, queued.order)
        except Gone as reason:
            text = f"“{queued.order}” was dropped. {reason}"
            self.notes.append(Note(side, queued.source, text, refused=False))
        except Refusal as reason:
            text = f"“{queued.order}” was refused. {reason}"
            if rest:
                text += f" Not carried out: “{'; '.join(str(each.order) for each in rest)}”."
            self.notes.append(Note(side, queued.source, text, refused=True))
            return False
        return True

    def _set_queue(self, side: Side, queue: tuple[Queued, ...]) -> None:
        own = replace(self.state.private[side], queue=queue)
        self.state = replace(self.state, private=self.state.private | {side: own})

    def _agree(self) -> bool:
        side = other(self.state.proposal.side) if self.state.proposal else None
        return side is not None and side in self._agreeable and self._speak_for(side, Agree())

    def _run_next_queued(self) -> bool:
        for side in SIDES:
            queue = self.state.private[side].queue
            # A standing order is never held up by a decision: it may be the answer to it.
            if queue and (not self.state.pending or isinstance(queue[0].order, o.SetStanding)):
                self._set_queue(side, queue[1:])
                if not self._attempt(side, queue[0], queue[1:]):
                    self._set_queue(side, ())
                return True
        return False

    def _answer_from_standing(self) -> bool:
        state = self.state
        if not state.pending or state.pending.who == "moderators":
            return False
        order, own = decision_of(state).standing, state.private[state.pending.who].standing
        answer = order.answer_from(state, own) if order else None
        return answer is not None and self._speak_for(state.pending.who, answer)

    def _take_default(self) -> bool:
        state = self.state
        assert state.waiting
        who = state.waiting.who
        same_turn = (state.turn, state.side) == self._began
        if who not in self._absent or not (same_turn or who == "moderators"):
            return False
        return self._speak_for(who, default_order(state), by_default=True)

    def _speak_for(self, speaker: Speaker, order: o.Order, *, by_default: bool = False) -> bool:
        """If the order is refused the game just waits: that is no fault of the line before it."""
        try:
            self.apply(speaker, order)
        except Refusal:
            return False
        self.steps[-1] = replace(self.steps[-1], by_default=by_default, unasked=True)
        return True


class GameDice(Struct, frozen=True):
    """The dice of all the orders that have one cause."""

    secret: str
    cause: str

    def __call__(self, number: int) -> Dice:
        return CommittedDice(self.secret, number, self.cause)


class Ran(NamedTuple):
    state: State
    steps: list[Step]
    notes: list[Note]
    options: list[Option] | None  # of that state, if the post will need them


@offloaded
def run_orders(
    state: State,
    speaker: Speaker,
    orders: Sequence[o.Order],
    dice: GameDice,
    absent: Collection[Speaker],
    hinted: Collection[Side],
    agreeable: Collection[Side] = (),
) -> Ran:
    """Give a line of orders or, with none, take defaults. `hinted` sides have hints to come."""
    runner = OrderRunner(state, dice, absent, agreeable)
    if orders:
        runner.give(speaker, orders, dice.cause)
    else:
        runner.settle()
    after = runner.state
    hint_is_due = after.side in hinted and after.waiting != state.waiting and not after.deploying
    needed = runner.steps and (after.pending or hint_is_due)
    return Ran(after, runner.steps, runner.notes, referee.options(after) if needed else None)


@offloaded
def run_held(state: State, speaker: Speaker, orders: Sequence[o.Order], dice: GameDice) -> Ran:
    """Give orders in a paused game. No queue, standing order or default follows them."""
    runner = OrderRunner(state, dice)
    for order in orders:
        runner.apply(speaker, order)
    return Ran(runner.state, runner.steps, [], None)


def default_order(state: State) -> o.Order:
    """What is done for somebody who does not answer."""
    if not state.pending:
        return o.DeployAuto() if state.deploying else o.End()
    return decision_of(state).out_of_time(state)


def _advice(state: State, refused: o.Assault) -> str:
    """Another way to attack now, if there is one. It is tried first, so it restates no rule."""
    charge = o.Charge(refused.unit, refused.target)
    if refused != charge and referee.accepted(state, charge):
        return f" It can charge: “{charge}”."
    move = o.Move((refused.unit,), o.Toward(refused.target))
    if (moved := referee.rehearsed(state, move)) and referee.accepted(moved, refused):
        reach = min(model.profile.move for model in state.party_models(state.units[refused.unit]))
        return f" It can still move {inches(reach)}. Try “{move}; {refused}”."
    return ""
