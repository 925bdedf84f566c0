"""Who may shoot at what, and the weapon that each model picks."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from engine.battle.attack_profile import AttackProfile, guns_of
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.field import Field
from engine.battle.party import Disc, Foe, Party, name_of
from engine.battle.shooting.lines_of_fire import in_view, why_no_line
from engine.battle.shooting.templates import (
    STAYS,
    Template,
    blast_hits,
    caught,
    template_on,
    touched,
)
from engine.battle.status import STEADY
from engine.core.geometry import Point, within
from engine.core.measuring import together
from engine.core.odds import Chances, mean
from engine.core.profiles import Profile
from engine.core.prose import inches, inches_over, listed
from engine.core.refusals import Illegal
from engine.core.scene import Burst
from engine.core.sight import OPEN, Barriers
from engine.core.units import Model

COMBAT_SPEED = 6  # a tank that drove farther fires nothing, and is hard to strike


class Gunner(Struct, frozen=True):
    model: Model
    guns: list[tuple[AttackProfile, float]]  # with the range that each has this turn
    reach: float


class Shot(NamedTuple):
    """One model firing one weapon."""

    model: Model
    attack: AttackProfile
    times: int
    aim: Point
    template: Template | None
    hit: Hit
    sight: Barriers  # what stops its flame

    def hit_chances(self, foe: Foe) -> Chances:
        """Of each number of hits, each time that it fires."""
        if isinstance(self.template, Burst):
            return blast_hits(self.template, foe, self.model, self.attack.throw("hit", STAYS))
        if self.template:
            return (0,) * touched(self.template, foe, self.model, self.sight) + (1,)
        hits = self.attack.to_hit(self.model.profile.bs).chance
        return (1 - hits, hits)


def gunners(party: Party, *, moved: bool) -> list[Gunner]:
    """With no BS, a model fires only what needs no roll to hit."""
    found: list[Gunner] = []
    for profile, models in groupby(party.models, key=attrgetter("profile")):
        if guns := _guns(profile, moved=moved and not party.tank):
            longest = max(reach for _, reach in guns)
            found += [Gunner(model, guns, longest) for model in models]
    return found


def _guns(profile: Profile, *, moved: bool) -> list[tuple[AttackProfile, float]]:
    return [
        (attack, reach)
        for attack in guns_of(profile)
        if (reach := attack.reach(moved=moved)) is not None and (profile.bs or attack.template)
    ]


def check_regrouped(party: Party, deed: str) -> None:
    if party.status.regrouping and not together(party.unit.models):
        raise Illegal(f"Unit {party.id} is regrouping, and cannot {deed} until it is together.")


def check_shooter(field: Field, number: int) -> tuple[Party, list[Gunner]]:
    party = field.free(number, "shoot")
    deeds = party.deeds
    if deeds.shot_at is not None:
        raise Illegal(f"Unit {number} has shot this turn, and a unit shoots once.")
    if deeds.ran:
        raise Illegal(f"Unit {number} ran this turn, and a unit either shoots or runs.")
    if deeds.charged:
        raise Illegal(f"Unit {number} has charged, and shooting comes before the charge.")
    check_regrouped(party, "shoot")
    if party.tank and not within(party.status.drove, COMBAT_SPEED):
        raise Illegal(
            f"Unit {number} drove {inches_over(party.status.drove)}, "
            f'and a tank fires nothing after more than {COMBAT_SPEED}".'
        )
    armed = gunners(party, moved=deeds.moved)
    if not armed and gunners(party, moved=False):
        raise Illegal(f"Unit {number} has moved, and heavy weapons fire only if it stands still.")
    if not armed:
        raise Illegal(f"Unit {number} has no weapon that it can fire.")
    shocked = [number for number, hull in party.status.hulls.items() if hull.shock != STEADY]
    steady = [each for each in armed if each.model.number not in shocked]
    if not steady:
        raise Illegal(f"Unit {number} is shaken or stunned, and cannot shoot until its next turn.")
    return party, steady


def check_shot(field: Field, party: Party, armed: Sequence[Gunner], foe: Foe) -> None:
    if isinstance(foe, Party) and (enemies := field.locked_with(foe)):
        raise Illegal(
            f"Unit {foe.id} is locked in a fight with {listed(e.title for e in enemies)}, "
            "and cannot be shot at."
        )
    reach = max(map(attrgetter("reach"), armed))
    if not field.near(party, foe, reach):
        raise Illegal(
            f"Unit {party.id} is {inches_over(field.gap(party, foe))} from {name_of(foe)} and "
            f"shoots {inches(reach)}{' after moving' * party.deeds.moved}."
        )
    if why := why_no_line(field, ((gunner.model, gunner.reach) for gunner in armed), foe):
        raise Illegal(
            f"No gun of unit {party.id} has both range and a clear line to {name_of(foe)}: "
            f"{why}. Pick another target."
        )


def shots_of(
    field: Field, party: Party, armed: Sequence[Gunner], foe: Foe, victim: Victim
) -> Iterator[Shot]:
    """Each model's best weapon, or every weapon of a tank that stood still."""
    for gunner in armed:
        model = gunner.model
        seen = in_view(field, model, foe)
        shots = [
            aimed(field, model, attack, in_range, foe, field.sight)
            for attack, reach in gunner.guns
            if (in_range := [disc for disc in seen if within(disc.gap(model), reach)])
        ]
        yield from chosen(field, shots, foe, victim, every=party.tank and not party.status.drove)


def aimed(
    field: Field,
    model: Model,
    attack: AttackProfile,
    discs: Sequence[Disc],
    foe: Foe,
    sight: Barriers = OPEN,
) -> Shot:
    """A template goes where it touches the fewest friends, and then the most of its target."""
    gap = discs[0].gap(model)
    hit = Hit(model.at, close=within(gap, attack.range / 2))
    shots = (
        Shot(model, attack, attack.shots_at(gap), at, template_on(model, attack, at), hit, sight)
        for at in (disc.at for disc in discs)
    )
    nearest = next(shots)
    if not nearest.template:
        return nearest
    return min(
        (nearest, *shots),
        key=lambda shot: (
            friends_hit(field, shot),
            -touched(shot.template, foe, model, sight) if shot.template else 0,
        ),
    )


def friends_hit(field: Field, shot: Shot) -> int:
    side = field.state.units[shot.model.unit].side
    under = caught(field, shot.template, shot.model) if shot.template else ()
    return sum(bases for each, bases in under if each.side == side)


def chosen(field: Field, shots: list[Shot], foe: Foe, victim: Victim, *, every: bool) -> list[Shot]:
    """The best weapon spares friends, and then does the most harm on average."""
    if every or len(shots) < 2:
        return shots

    def merit(shot: Shot) -> tuple[bool, float]:
        hits = shot.times * mean(shot.hit_chances(foe))
        return not friends_hit(field, shot), round(hits * victim.worth(shot.attack, shot.hit), 9)

    return [max(shots, key=merit)]


def by_weapon(shots: Sequence[Shot]) -> dict[AttackProfile, list[Shot]]:
    """In the order in which the models first carry them."""
    volleys: dict[AttackProfile, list[Shot]] = {}
    for shot in shots:
        volleys.setdefault(shot.attack, []).append(shot)
    return volleys
