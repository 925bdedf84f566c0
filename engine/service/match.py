"""Changes a live game, locked for one transaction. Every change goes through here."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from engine import referee
from engine.core import orders as o
from engine.core.dice import commitment
from engine.core.onlooker import scene_of
from engine.core.scene import Event
from engine.core.sides import SIDES, Side, Speaker, named, player
from engine.core.state import State
from engine.core.victory import score_of
from engine.formats import saving
from engine.offloading import Call, remember
from engine.runner import GameDice, Note, Ran, Step, run_held, run_orders
from engine.service import clocks, follows, prompts
from engine.service.clocks import DAY, HOUR
from engine.service.handover import hand_over
from engine.service.preferences import settings_of
from engine.skirmish.critical_miss import Rule
from engine.store import ballots, journal, outbox, timers
from engine.store.games import Game, Terms
from engine.store.journal import turn_key
from engine.store.posts import Ballot, Opening, Report, Whisper
from engine.store.tables import GameRow
from engine.store.transaction import Caller, GameOver, Transaction

IDLE = 30 * DAY


def rules_call(
    game: Game,
    state: State,
    cause: str,
    speaker: Speaker,
    orders: Sequence[o.Order],
    absent: Collection[Speaker] = (),
) -> Call:
    """The call that referees a line of orders. The bot can have it made before it locks."""
    line = (state, speaker, orders, GameDice(game.present_secret, cause))
    if game.paused:
        return Call(run_held, line, {})
    seats = game.seats.items()
    hinted = {side for side, seat in seats if prompts.hints_need_options(seat.hints, state)}
    computers = {side for side, seat in seats if seat.computer}
    return Call(run_orders, (*line, set(absent), hinted, computers), {})


class Match:
    def __init__(self, tx: Transaction, row: GameRow, cause: str) -> None:
        if row.status == "over":
            raise GameOver
        self.tx, self.row, self.cause = tx, row, tx.unforeseeable(cause)
        game = Game.of(row)
        self.state: State = game.state
        self.terms: Terms = game.terms
        self.steps: list[Step] = []
        self._events: list[Event] = []
        self._visitor: Side | None = None
        self._before = self.state
        self._was_cut_off = is_cut_off(row)
        clocks.charge(row, self.state, tx.now)

    @classmethod
    def joined(cls, tx: Transaction, caller: Caller, game: int) -> tuple["Match", Side]:
        """The game as one of its players acts in it."""
        row = tx.lock(game, caller.server)
        tx.reject_repeat(caller)
        side = Game.of(row).seat_of(caller.member)
        match = cls(tx, row, caller.cause)
        match._visitor, row.touched = side, tx.now
        return match, side

    def give(self, speaker: Speaker, orders: Sequence[o.Order]) -> None:
        """Give orders to the referee, with all that they set going. With none, take defaults."""
        absent: list[Speaker] = [*clocks.out_of_time(self.row, self.state, self.terms.clock)]
        began = turn_key(self.state)
        if orders:  # apart from the defaults, since who is absent cannot be foreseen
            self._run(speaker, orders, [])
        if turn_key(self.state) != began:  # a new turn has new clocks
            absent = []
        who = self.state.waiting and self.state.waiting.who
        if orders and who not in (*absent, "moderators"):
            return
        if self._goes_without_moderators():
            absent.append("moderators")
        if not orders or who in absent:
            self._run(speaker, [], absent)

    @property
    def acted(self) -> bool:
        """Whether any order was more than an aside."""
        return any(not step.order.aside for step in self.steps)

    def say(self, headline: str, *details: str, pictured: bool = False) -> Event:
        """Tell the thread something that is no event of the rules."""
        scene = scene_of(self.state, "board" if pictured else "notice", headline)
        self._events.append(event := Event(scene=scene, details=details, pictured=pictured))
        return event

    def say_again(self, headline: str) -> None:
        """Repeat the last order's events, for those who can no longer see them."""
        self.say(headline)
        if last := journal.last_order(self.tx, self.row):
            self._events += saving.load_events(last[0].events)[-1:]

    def record(
        self, speaker: Speaker, text: str, headline: str, *, pictured: bool = False
    ) -> Event:
        """Say something, and keep it in the record under a number of its own."""
        self.state = replace(self.state, number=self.state.number + 1, asides=0)
        events = [self.say(headline, pictured=pictured)]
        number = self.state.number
        journal.write(
            self.tx, self.row, self.cause, number=number, speaker=speaker, text=text, events=events
        )
        return events[0]

    def go_back(self, earlier: State, first_undone: int, whose: Side) -> None:
        """Restore a state. Order numbers go on, and private orders stay but for one queue."""
        journal.strike_out(self.tx, self.row, first_undone)
        own = self.state.private[whose]
        if own.queue:
            queued = "; ".join(str(each.order) for each in own.queue)
            emptied = f"The game went back, so your queue was emptied. It held “{queued}”."
            self._pass_on(Note(whose, "", emptied, False))
        private = self.state.private | {whose: replace(own, queue=())}
        clocks.refund(self.row, self.state, but=whose)
        number, rationed = self.state.number, self.state.rationed
        self.state = replace(
            earlier, number=number, private=private, proposal=None, rationed=rationed
        )
        ballots.end_vote(self.tx, self.row)

    def save(
        self, *, ping: bool = False, opening: Opening | None = None, events: Sequence[Event] = ()
    ) -> Game:
        """Save the state, set the timers and queue the posts."""
        tx, row, state = self.tx, self.row, self.state
        waited_for, row.waiting_for = row.waiting_for, state.waiting and state.waiting.who
        row.state = saving.dump_state(state)
        if waited_for == "moderators" != row.waiting_for:
            ballots.end_vote(tx, row)
        if state.result:
            row.status, row.winner, row.ended = "over", state.result.winner, tx.now
            row.deadline = row.since = None
            tx.ended_games.append(row.id)
        else:
            clocks.start_clock(tx, row, state, self.terms.clock)
            self._set_idle_timer()
        if self._visitor and self.acted:  # they have seen all this in their answer
            row.seat(self._visitor).heard = state.number
        if told := [*events, *self._events]:
            # One who let a decision time out is waited for anew if their own turn then begins.
            new_turn = turn_key(state) != turn_key(self._before)
            anew = waited_for != row.waiting_for or (new_turn and row.waiting_for != self._visitor)
            asked = self._before.proposal  # whoever made it may be waiting for its answer
            if asked and not state.proposal and asked.side == row.waiting_for != self._visitor:
                ping = True
            self._post(told, opening, handed_over=anew, ping=ping)
        if row.waiting_for in SIDES and row.seat(row.waiting_for).computer and not row.paused:
            tx.computer_games.add(row.id)
        return Game.of(row)

    def _run(self, speaker: Speaker, orders: Sequence[o.Order], absent: list[Speaker]) -> None:
        call = rules_call(Game.of(self.row), self.state, self.cause, speaker, orders, absent)
        ran: Ran = call.outcome().unwrap()
        if ran.options is not None:
            remember(ran.options, referee.options, ran.state)
        journal.write_steps(self.tx, self.row, self.cause, ran.steps)
        for step in ran.steps:
            self._follow(step)
        for note in ran.notes:
            self._pass_on(note)
        self.steps += ran.steps
        self.state = ran.state

    def _goes_without_moderators(self) -> bool:
        """A game against the computer does, and any in a server that holds no votes."""
        solo = any(seat.computer for seat in self.row.seats)
        voting = self.row.waiting_for == "moderators"  # turning votes off leaves an open one alone
        return solo or not (voting or settings_of(self.tx, self.row.server).vote_seconds)

    def _set_idle_timer(self) -> None:
        """It stands while the game is paused or cut off, and then starts afresh."""
        row = self.row
        if self._was_cut_off:
            row.touched = max(row.touched, self.tx.now)
        due = max(row.touched, *(seat.away_until for seat in row.seats)) + IDLE
        timers.set_timer(self.tx, row, "idle", None if row.paused or is_cut_off(row) else due)

    def _follow(self, step: Step) -> None:
        """Tell a step's events, and count the turns that a player misses."""
        if (
            step.speaker != "moderators"
            and step.speaker == step.before.side
            and not step.order.aside
        ):
            seat, turn = self.row.seat(step.speaker), turn_key(step.before)
            if not step.by_default:
                seat.acted_in, seat.missed = turn, 0
            elif step.order == o.End() and seat.acted_in != turn:
                seat.missed += 1
        if step.by_default and step.speaker != "moderators":
            scene = scene_of(step.before, "notice", f"{player(step.speaker)} is out of time")
            taken = f"So the order is “{step.order}”."
            self._events.append(Event(scene=scene, details=(taken,), pictured=False))
        if isinstance(step.order, Rule):
            ruling = step.events[0]
            ballots.end_vote(self.tx, self.row, f"{ruling.details[0]} {ruling.scene.in_brief}.")
        self._events += step.events

    def _pass_on(self, note: Note) -> None:
        """Word of a queued order is for its owner: in their next reply and, if away, by message."""
        seat = self.row.seat(note.side)
        text = named(note.text, *Game.of(self.row).names)
        seat.notes = [*seat.notes, text][-10:]
        if note.side != self._visitor and note.refused and seat.member:
            outbox.queue(self.tx, self.row, Whisper(member=seat.member, text=text))

    def _post(
        self, events: Sequence[Event], opening: Opening | None, *, handed_over: bool, ping: bool
    ) -> None:
        tx, row, state = self.tx, self.row, self.state
        names = Game.of(row).names
        restoration = commitment(row.renewals[-1][1])[:6] if row.renewals else ""
        handover = None
        if turn_key(state) != turn_key(self._before):
            if handover := hand_over(tx, row, state, events):
                events = handover.events
            elif not any(event.pictured for event in events):  # one side has finished deploying
                events = [*events[:-1], replace(events[-1], pictured=True)]
        groups = _one_picture_each(_less_declarations(events), state)
        reports = [
            Report(number=number, names=names, events=group, restoration=restoration)
            for number, group in enumerate(groups, row.posts + 1)
        ]
        row.posts += len(reports)
        reports[0] = replace(reports[0], opening=opening)
        if state.result:
            reports[-1] = replace(reports[-1], closing=prompts.closing(tx, row, state))
        else:
            prompt = prompts.prompt(
                tx, row, state, ping=ping or handed_over, sum_up=handed_over and not handover
            )
            if handover or handed_over:
                prompt = replace(prompt, score=score_of(state).words)
            prompt = handover.added_to(prompt) if handover else prompt
            reports[-1] = replace(reports[-1], prompt=prompt, ballot=self._open_ballot())
        for report in reports:
            outbox.queue(tx, row, report)
        if opening or state.number != self._before.number:
            but_the_ballot = [each for each in reports if not each.ballot]  # see `votes.posted`
            follows.pass_on(tx, row, but_the_ballot, steps=self.steps)

    def _open_ballot(self) -> Ballot | None:
        tx, row = self.tx, self.row
        if row.waiting_for != "moderators" or row.paused:
            return None
        settings = settings_of(tx, row.server)
        lasts = settings.vote_seconds or HOUR  # votes were turned off after this one began
        ballot = Ballot(role=settings.moderator_role, lasts=lasts)
        return ballot if ballots.put_on_last_post(tx, row, lasts) else None


def is_cut_off(row: GameRow) -> bool:
    """Held up by something other than a player's own access, which they could drop for ever."""
    return bool(row.stuck) and not row.shut_out


def _less_declarations(events: Sequence[Event]) -> list[Event]:
    """An attack that is answered at once is told once, by its result."""
    told: list[Event] = []
    for event in events:
        if told and told[-1].scene.kind == "declare" and event.pictured:
            event = replace(event, details=(*told.pop().details, *event.details))
        told.append(event)
    return told


def _one_picture_each(events: Sequence[Event], state: State) -> list[tuple[Event, ...]]:
    """Events with no picture ride with the next that has one, or else with the last."""
    groups: list[list[Event]] = [[]]
    for event in events:
        groups[-1].append(event)
        if event.pictured:
            groups.append([])
    if len(groups) > 1:
        trailing = groups.pop()
        last = groups[-1].pop()
        # The picture shows what is asked for now, and marks the models that hang on the answer.
        units = trailing[-1].scene.groups if trailing and state.pending else last.scene.groups
        scene = replace(last.scene, waiting=state.waiting, groups=units)
        groups[-1] += [replace(last, scene=scene), *trailing]
    return [tuple(group) for group in groups]
