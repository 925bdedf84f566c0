"""Tests of nerve, fleeing and rallying."""

from collections.abc import Sequence

from engine.battle.damage.armour import dice_totals
from engine.battle.field import Field
from engine.battle.losses import lose
from engine.battle.movement import follow
from engine.battle.party import KEEP_OFF, Party, party_of
from engine.battle.status import mark, status_of
from engine.core.dice import plain
from engine.core.play import Play
from engine.core.prose import count, inches
from engine.core.scene import Aim, Die, Roll, Verdict
from engine.core.special_rules import FEARLESS, STUBBORN
from engine.movement.forced_moves import plan_flight


def never_tests(party: Party) -> bool:
    return party.vehicle or party.unit.has(FEARLESS)


def roll_nerve(play: Play, party: Party, penalty: int = 0) -> Roll:
    """Two dice at most the best Ld, less any penalty. A double 1 always passes."""
    leadership = max(model.profile.ld for model in party.models)
    less = f" − {penalty}" * (penalty > 0)
    if penalty and party.unit.has(STUBBORN):
        penalty, less = 0, f", {STUBBORN.word}"
    most, faces = max(leadership - penalty, 2), play.dice(2)
    verdict: Verdict = "pass" if sum(faces) <= most else "miss"
    return Roll(
        f"Nerve (Ld {leadership}{less})" if less else "Nerve",
        party.side,
        tuple(Die(face, verdict) for face in faces),
        needs=f"{most} or less",
        outcome=str(sum(faces)),
        expected=2 * sum(dice_totals(2)[: most + 1]),
    )


def tell_holds(play: Play, party: Party, nerve: Roll, why: str) -> None:
    play.tell(
        "nerve",
        f"{party.title} holds its nerve",
        rolls=[nerve],
        marks=[Aim(party.id)],
        details=[why],
        pictured=False,
    )


def can_be_pinned(party: Party) -> bool:
    return not (never_tests(party) or party.status.fleeing or party.status.next_pinned)


def brave_pinning(play: Play, unit: int) -> None:
    if not can_be_pinned(party := party_of(play.state, unit)):
        return
    nerve, why = roll_nerve(play, party), "It lost a wound to a pinning weapon."
    if nerve.passes:
        tell_holds(play, party, nerve, why)
        return
    mark(play, party.id, next_pinned=True)
    play.tell(
        "nerve",
        f"{party.title} is pinned",
        rolls=[nerve],
        marks=[Aim(party.id)],
        details=[why, "It cannot move, run or charge in its next turn."],
        pictured=False,
    )


def pin_down(play: Play) -> None:
    """The pinning that was waiting for this side's next turn now holds."""
    for unit in play.state.living(play.state.side):
        if status_of(unit).next_pinned:
            mark(play, unit.id, pinned=True, next_pinned=False)


def weigh_losses(play: Play) -> None:
    """A unit that lost a quarter or more of its models this turn outside fights tests."""
    side = play.state.side
    for party in sorted(Field(play.state).standing, key=lambda each: each.side != side):
        losses = party.status.losses
        lost = losses.other + losses.shunt
        had = len(party.models) + lost + losses.fight
        if 4 * lost < had or never_tests(party) or party.status.fleeing:
            continue
        besides = f", besides {losses.fight} in a fight" if losses.fight else ""
        why = f"It lost {lost} of {had}{besides}."
        nerve = roll_nerve(play, party)
        if nerve.passes:
            tell_holds(play, party, nerve, why)
        else:
            flee(play, party, [nerve], why)


def rally_or_flee(play: Play) -> None:
    for party in Field(play.state).standing:
        if party.side != play.state.side or not party.status.fleeing:
            continue
        size = sum(member.size for member in party.members)
        if 2 * len(party.models) < size:
            flee(play, party, [], f"With {len(party.models)} of {size} models it cannot rally.")
        elif (nerve := roll_nerve(play, party)).passes:
            mark(play, party.id, fleeing=False)
            play.tell("nerve", f"{party.title} rallies", rolls=[nerve], marks=[Aim(party.id)])
        else:
            flee(play, party, [nerve], "It fails to rally.")


def flee(play: Play, party: Party, rolls: Sequence[Roll], why: str) -> None:
    """Two dice of inches toward its own edge. It is lost if it gets there, or cannot get away."""
    faces = play.dice(2)
    rolls = [*rolls, plain("Flight", party.side, faces, outcome=inches(sum(faces)))]
    mark(play, party.id, fleeing=True)
    headline = f"{party.title} flees"
    plan = plan_flight(play.state, party.models, party.side, party.gait(sum(faces), KEEP_OFF))
    if isinstance(plan, str):
        fate = f"reaches the {party.side} edge" if plan == "escaped" else "cannot get away"
        play.tell(
            "flee",
            headline,
            "off the table" if plan == "escaped" else "trapped, and lost",
            rolls=rolls,
            marks=lose(play, party.models, "other"),
            details=[why, f"It {fate}, and is lost with {count(len(party.models), 'model')}."],
        )
        return
    trail = follow(play, party, plan, "flee")
    square = play.state.table.square_at(play.state.units[party.id].centre)
    outcome = f"{inches(plan.inches)} to {square}"
    play.tell("flee", headline, outcome, rolls=rolls, marks=[trail], details=[why])
