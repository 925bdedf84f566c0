"""What no rule covers: the players' proposals, a moderator's corrections, and free dice."""

from engine.core.dice import plain
from engine.core.effects import Agree, Correct, Proposal, Propose, RollDice, RulingOrder, Takeback
from engine.core.play import Play
from engine.core.prose import count
from engine.core.refusals import Illegal, OutOfTurn
from engine.core.sides import Side, Speaker, other, player
from engine.core.state import State
from engine.rulesets import decision_of, effect_rules

A_TURN = {"proposal": 3, "roll": 10}  # for each player, and for the moderators together


def carry_out(play: Play, speaker: Speaker, order: RulingOrder) -> None:
    if isinstance(order, RollDice):
        _roll(play, speaker, order)
    elif isinstance(order, Correct):
        _correct(play, speaker, order)
    elif speaker == "moderators":
        raise OutOfTurn("Proposals are between the players. A moderator has “correct”.")
    elif isinstance(order, Propose | Takeback):
        _propose(play, speaker, order)
    elif isinstance(order, Agree):
        _agree(play, speaker)
    else:
        proposal = put_to(play.state, speaker)
        play.update(proposal=None)
        headline = f"{player(speaker)} declines {player(proposal.side)}'s proposal"
        play.tell("proposal", headline, pictured=False)


def check_may_propose(state: State, side: Side) -> None:
    if state.pending:
        waiting = decision_of(state).waiting
        raise OutOfTurn(f"The game is waiting for somebody {waiting}. Propose it after that.")
    _check_ration(state, side, "proposal")


def put_to(state: State, side: Side) -> Proposal:
    """The proposal that a side may answer."""
    if not state.proposal:
        raise OutOfTurn(
            "There is no proposal to answer. One lapses with the next order that changes the table."
        )
    if state.proposal.side == side:
        raise OutOfTurn(f"That proposal is your own. It is for {player(other(side))} to answer.")
    return state.proposal


def _propose(play: Play, side: Side, order: Propose | Takeback) -> None:
    state, headline = play.state, f"{player(side)} proposes"
    check_may_propose(state, side)
    previews, details = [], []
    if isinstance(order, Propose):
        trial = effect_rules(state).check_all(state, order.effects)
        meaning, previews = trial.meaning, [trial.preview(headline)]
        details = ["The picture supposes that lava spares nobody."] * bool(trial.rolls)
    elif order.last_order:
        meaning = f"to go back to before “{order.last_order}”"
    else:
        raise Illegal("A take-back needs the stored game. In Discord, ask for it by itself.")
    _use_ration(play, side, "proposal")
    play.update(proposal=Proposal(side, state.number, order, meaning))
    play.tell(
        "proposal",
        headline,
        meaning,
        details=details,
        story=order.story,
        previews=previews,
        pictured=bool(previews),
    )


def _agree(play: Play, side: Side) -> None:
    order = put_to(play.state, side).order
    if isinstance(order, Takeback):
        raise Illegal("A take-back needs the stored game. In Discord, agree to it by itself.")
    play.update(proposal=None)
    effects = effect_rules(play.state)(play)
    effects.carry_out(order.effects)
    effects.tell("effect", f"{player(side)} agrees")


def _correct(play: Play, speaker: Speaker, order: Correct) -> None:
    if speaker != "moderators":
        raise OutOfTurn("Only a moderator can correct the table. A player has “propose”.")
    _check_correction(play.state, order)
    play.update(proposal=None)
    effects = effect_rules(play.state)(play)
    effects.carry_out(order.effects)
    effects.tell("effect", "The table is corrected", order.story)


def _check_correction(state: State, order: Correct) -> None:
    """Only a trial shows whether a shove loses models that a pending decision has counted."""
    trial = effect_rules(state).check_all(state, order.effects)

    def living(game: State, unit: int) -> list[int]:
        return [model.number for model in game.units[unit].models]

    if any(living(state, unit) != living(trial.play.state, unit) for unit in trial.in_question()):
        trial.check_may_change_numbers()


def _roll(play: Play, speaker: Speaker, order: RollDice) -> None:
    _check_ration(play.state, speaker, "roll")
    _use_ration(play, speaker, "roll")
    faces = [play.die(order.sides) for _ in range(order.dice)]
    total = sum(faces) + order.bonus
    side = play.state.side if speaker == "moderators" else speaker
    sign = "+" if order.bonus > 0 else "−"
    worked = f"{sum(faces)} {sign} {abs(order.bonus)} = {total}" if order.bonus else str(total)
    play.tell(
        "roll",
        f"{'A moderator' if speaker == 'moderators' else player(side)} rolls {order.formula}",
        str(total),
        rolls=[plain("Free dice", side, faces, sides=order.sides, outcome=worked)],
        story=order.story,
    )


def _ration(state: State, speaker: Speaker, what: str) -> str:
    """A key of `State.rationed`."""
    return f"{state.turn} {speaker} {what}"


def _check_ration(state: State, speaker: Speaker, what: str) -> None:
    if state.rationed.get(_ration(state, speaker, what), 0) >= A_TURN[what]:
        raise Illegal(f"You may make {count(A_TURN[what], what)} a turn. Try again in the next.")


def _use_ration(play: Play, speaker: Speaker, what: str) -> None:
    """The counts of earlier turns are forgotten. Those of later ones outlast going back."""
    turn, key = play.state.turn, _ration(play.state, speaker, what)
    used = {each: n for each, n in play.state.rationed.items() if int(each.split()[0]) >= turn}
    play.update(rationed=used | {key: used.get(key, 0) + 1})
