"""After the blows: the losers' nerve, the pursuit, and closing in."""

from collections.abc import Sequence

from engine.battle.charging import CHARGE
from engine.battle.field import Field
from engine.battle.losses import lose
from engine.battle.movement import follow
from engine.battle.nerve import flee, never_tests, roll_nerve, tell_holds
from engine.battle.party import Party, most_common, party_of
from engine.core.dice import plain
from engine.core.play import Play
from engine.core.prose import count, inches, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Roll, Trail
from engine.core.sides import Side, other
from engine.movement.charging import plan_charge

# For each unit of a fight, the enemy units that it was locked with when the fight began.
# Characters have entries too, since they may outlive the unit that they joined.
Locks = dict[int, set[int]]


def opponents(field: Field, locks: Locks, party: Party) -> list[Party]:
    return [p for p in field.standing if p.id in locks[party.id] and not p.status.fleeing]


def shake_losers(play: Play, locks: Locks, lost: dict[Side, int]) -> None:
    """Each unit of the side that lost more wounds tests, at minus the difference."""
    for number in locks:
        field = Field(play.state)
        party = field.parties.get(number)
        if not party or never_tests(party):
            continue
        margin = lost[party.side] - lost[other(party.side)]
        if margin <= 0:
            continue
        nerve, why = roll_nerve(play, party, margin), f"It lost the fight by {margin}."
        if nerve.passes:
            tell_holds(play, party, nerve, why)
        else:
            _pursue(play, party, opponents(field, locks, party), nerve, why)


def initiative_of(party: Party) -> int:
    return most_common(model.profile.i for model in party.models)


def _pursue(play: Play, loser: Party, winners: Sequence[Party], nerve: Roll, why: str) -> None:
    if not winners:
        flee(play, loser, [nerve], why)
        return
    chaser = max(winners, key=initiative_of)
    rolls, totals = [nerve], {}
    for party in sorted((loser, chaser), key=lambda each: each.side != play.state.side):
        face, initiative = play.die(), initiative_of(party)
        totals[party] = face + initiative
        label = "Escape" if party is loser else "Pursuit"
        rolls.append(plain(label, party.side, [face], bonus=initiative, outcome=str(totals[party])))
    if totals[chaser] < totals[loser]:
        flee(play, loser, rolls, why)
        return
    play.tell(
        "flee",
        f"{loser.title} breaks, and {chaser.title} runs it down",
        "wiped out",
        rolls=rolls,
        marks=[Aim(chaser.id), *lose(play, loser.models, "fight")],
        details=[why, f"It is lost with {count(len(loser.models), 'model')}."],
    )


def close_in(play: Play, locks: Locks) -> None:
    """Units still in the fight close in by up to 6", the side whose turn it is first."""
    trails: list[Trail] = []
    for number in locks:
        field = Field(play.state)
        party = field.parties.get(number)
        if not party or party.status.fleeing or party.halted or not party.move:
            continue
        if not (enemies := [m for foe in opponents(field, locks, party) for m in foe.models]):
            continue
        try:
            plan = plan_charge(play.state, party.models, enemies, party.gait(CHARGE))
        except Illegal:
            continue  # Casualties have left it out of reach, so it is out of the fight.
        if plan.inches:
            trails.append(follow(play, party, plan, "charge"))
    if trails:
        titles = listed(party_of(play.state, trail.unit).title for trail in trails)
        farthest = inches(max(trail.inches for trail in trails))
        headline = f"{titles} {'close' if len(trails) > 1 else 'closes'} in"
        play.tell("move", headline, f"up to {farthest}", marks=trails)
