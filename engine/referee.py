"""The referee: pure functions from a state and an order to the next state and its events."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from engine import deployment, rulings
from engine.core import orders as o
from engine.core import turns
from engine.core.dice import BadDice, Dice, ScriptedDice, SeededDice
from engine.core.effects import RulingOrder
from engine.core.options import Option
from engine.core.play import Play
from engine.core.prose import listed
from engine.core.refusals import Illegal, OutOfTurn, Refusal
from engine.core.ruleset import RuleSet
from engine.core.scene import Event
from engine.core.sides import Side, Speaker, player
from engine.core.state import Result, State
from engine.core.victory import victory_of
from engine.offloading import offloaded
from engine.rulesets import decision_of, rules_of, with_standing
from engine.timed_events import fire_events


class Applied(NamedTuple):
    state: State
    events: tuple[Event, ...]
    drawn: tuple[tuple[int, int], ...]  # the sides and the face of each die, in order

    @classmethod
    def of(cls, play: Play) -> "Applied":
        events = play.events
        if events:  # only now is it known who the last event leaves the game waiting for
            state = play.state
            scene = replace(
                events[-1].scene, waiting=state.waiting, asks=state.asks, side=state.side
            )
            events = [*events[:-1], replace(events[-1], scene=scene)]
        return cls(play.state, tuple(events), tuple(play.drawn))


def apply(state: State, speaker: Speaker, order: o.Order, dice: Dice) -> Applied:
    """Carry out one order, or raise a Refusal, which changes nothing and rolls no dice."""
    if state.result:
        raise OutOfTurn("The game is over.")
    play = Play(state, dice)
    if isinstance(order, o.Private):
        _instruct(play, _a_player(speaker), order)
        return Applied.of(play)
    play.update(number=state.number + 1, asides=state.asides + 1 if order.aside else 0)
    match order:
        case o.Resign():
            turns.resign(play, _a_player(speaker))
        case o.Draw():
            turns.draw(play, _a_player(speaker))
        case o.Finish() if speaker == "moderators":
            turns.finish(play, Result(order.winner, order.story))
        case _ if isinstance(order, RulingOrder):
            rulings.carry_out(play, speaker, order)
        case _:
            _check_speaker(state, speaker, order)
            play.update(proposal=None)
            _carry_out(play, rules_of(state), order)
    if not play.state.result and (result := victory_of(state.scenario).sudden_result(play.state)):
        turns.finish(play, result)
    return Applied.of(play)


@offloaded
def options(state: State) -> list[Option]:
    """What whoever the game waits for may do now, beside resigning and offering a draw."""
    if state.result:
        return []
    if state.pending:
        return list(decision_of(state).options(state))
    ruled = rules_of(state).options(state)
    if state.deploying:
        return [*deployment.options(state), *ruled]
    return [*ruled, Option(o.End(), "End turn")]


def accepted(state: State, order: o.Order) -> bool:
    """Try an order out. The referee refuses before it rolls, so the first die ends the trial."""
    try:
        return rehearsed(state, order, ScriptedDice([])) is not None
    except BadDice:
        return True


def rehearsed(state: State, order: o.Order, dice: Dice | None = None) -> State | None:
    """Where an order might lead, with throw-away dice. None if it is refused."""
    assert state.waiting
    with suppress(Refusal):
        return apply(state, state.waiting.who, order, dice or SeededDice(0)).state
    return None


def waiting_for(state: State) -> str:
    """As in `{east} to Parry or Counter-attack`."""
    assert state.waiting
    who = state.waiting.who
    turn = "to deploy" if state.deploying else "to give orders"
    what = decision_of(state).waiting if state.pending else turn
    return f"{'the moderators' if who == 'moderators' else player(who)} {what}"


def _a_player(speaker: Speaker) -> Side:
    if speaker == "moderators":
        raise OutOfTurn("Only a player can give that order. Name the side, as in “west: resign”.")
    return speaker


def _check_speaker(state: State, speaker: Speaker, order: o.Order) -> None:
    assert state.waiting
    may_queue = speaker == state.side and not isinstance(order, o.Answer)
    hint = f" You can queue your order: “queue {order}”." if may_queue else ""
    if speaker != state.waiting.who:
        raise OutOfTurn(f"The game is waiting for {waiting_for(state)}.{hint}")
    if state.pending and type(order) not in (each.kind for each in decision_of(state).answers):
        answers = listed((f"“{option.order}”" for option in options(state)[:8]), "or")
        raise OutOfTurn(f"The game is waiting for {waiting_for(state)}. Answer {answers}.{hint}")
    if not state.pending and isinstance(order, o.Answer | o.Finish):
        raise OutOfTurn(
            f"There is nothing to answer. The game is waiting for {waiting_for(state)}."
        )


def _carry_out(play: Play, rules: RuleSet, order: o.Order) -> None:
    match order, play.state.deploying:
        case o.Deploy() as placing, True:
            deployment.deploy(play, placing)
        case o.DeployAuto(), True:
            deployment.deploy_the_rest(play, rules)
            turns.end_deployment(play, rules)
        case o.End(), True:
            deployment.check_deployed(play.state)
            turns.end_deployment(play, rules)
        case _, True if not order.while_deploying:
            raise Illegal("Deploy first: “deploy auto”, or one unit at a time, then “end”.")
        case o.Deploy() | o.DeployAuto(), False:
            raise Illegal("Deployment is over. Move a unit instead.")
        case o.End(), False:
            turns.end_turn(play, rules, fire_events)
        case _:
            rules.carry_out(play, order)


def _instruct(play: Play, side: Side, order: o.Private) -> None:
    """A private order tells no event and takes no number, so nobody can tell that it was given."""
    state = play.state
    own = state.private[side]
    if isinstance(order, o.SetStanding):
        if order.unit is not None and state.unit(order.unit).side != side:
            raise Illegal(f"Unit {order.unit} is the enemy's. Name one of your own, or none.")
        own = replace(own, standing=with_standing(own.standing, order))
    elif isinstance(order, o.ClearQueue):
        own = replace(own, queue=())
    play.update(private=state.private | {side: own})
