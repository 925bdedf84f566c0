"""Who may shoot at what, and the weapon that each model picks."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.polynomial.polynomial import polyadd

from engine.battle.attack_profile import AUTOMATIC, AttackProfile, Throw, guns_of
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.field import Field
from engine.battle.party import Disc, Foe, Party, discs_of, name_of
from engine.battle.shooting.lines_of_fire import in_view, why_no_line
from engine.battle.shooting.named_weapons import gun_named, gun_names, handle_of
from engine.battle.shooting.templates import (
    STAYS,
    Template,
    blast_hits,
    template_on,
    touched,
    touched_by_each,
    within_reach,
)
from engine.battle.status import STEADY
from engine.core.geometry import Point, within
from engine.core.measuring import together
from engine.core.odds import Chances, mean
from engine.core.profiles import MOST_WEAPONS, Profile
from engine.core.prose import inches, inches_over, listed
from engine.core.refusals import Illegal
from engine.core.scene import Burst
from engine.core.sight import OPEN, Barriers
from engine.core.special_rules import FAST, GUNS, RELENTLESS
from engine.core.units import Model, ModelKey
from engine.core.weapon_rules import NEVER

COMBAT_SPEED = 6  # a tank that drove farther fires nothing, and is hard to strike


class Gunner(Struct, frozen=True):
    model: Model
    guns: list[tuple[AttackProfile, float]]  # with the range that each has this turn
    reach: float
    at_once: int  # how many of them it fires
    named: AttackProfile | None  # its gun that the order names, even if it cannot fire that


class Shot(NamedTuple):
    """One model firing one weapon."""

    model: Model
    attack: AttackProfile
    times: int
    aim: Point
    template: Template | None
    hit: Hit
    sight: Barriers  # what stops its flame

    def hit_chances(self, foe: Foe) -> list[Chances]:
        """Of each number of hits, for each lot of its shots that has no bearing on the others."""
        if isinstance(blast := self.template, Burst):
            stays = self.attack.throw("hit", STAYS)
            if not stays.only_one:
                return [blast_hits(blast, foe, self.model, stays)] * self.times
            on, off = (blast_hits(blast, foe, self.model, Throw(n)) for n in (AUTOMATIC, NEVER))
            total, on_target = np.zeros(1), np.ones(1)  # with 0, 1, 2, … blasts that stay
            for chance in stays.passes_among(self.times):
                total = polyadd(np.convolve(total, off), chance * on_target)
                on_target = np.convolve(on_target, on)
            return [tuple(total.tolist())]
        if self.template:
            return [(0,) * touched(self.template, foe, self.model, self.sight) + (1,)] * self.times
        to_hit = self.attack.to_hit(self.model.profile.bs)
        if to_hit.only_one:
            return [to_hit.passes_among(self.times)]
        return [(1 - to_hit.chance, to_hit.chance)] * self.times


def gunners(party: Party, *, moved: bool, named: str = "", drove: float = 0) -> list[Gunner]:
    """Those who have something to fire, after moving or after a tank has driven so far."""
    found: list[Gunner] = []
    for profile, models in groupby(party.models, key=attrgetter("profile")):
        at_once = guns_at_once(profile, drove) if party.tank else profile.number_of(GUNS) or 1
        hindered = moved and not (party.tank or profile.has(RELENTLESS))
        if at_once and (guns := _guns(profile, named, moved=hindered)):
            longest = max(reach for _, reach in guns)
            asked = next((g for g in guns_of(profile) if g.name == named), None) if named else None
            found += [Gunner(model, guns, longest, at_once, asked) for model in models]
    return found


def firing_speed(tank: Profile) -> float:
    """The farthest that it can drive and still fire."""
    return COMBAT_SPEED * (1 + tank.has(FAST))


def guns_at_once(tank: Profile, drove: float) -> int:
    if within(drove, firing_speed(tank) - COMBAT_SPEED):
        return MOST_WEAPONS
    return (tank.number_of(GUNS) or 1) * within(drove, firing_speed(tank))


def _guns(profile: Profile, named: str, *, moved: bool) -> list[tuple[AttackProfile, float]]:
    """With no BS, a model fires only what needs no roll to hit."""
    return [
        (attack, reach)
        for attack in guns_of(profile)
        if (reach := attack.reach(moved=moved)) is not None
        and (profile.bs or attack.template)
        and (not attack.fires_once or attack.name == named)
    ]


def check_regrouped(party: Party, deed: str) -> None:
    if party.status.regrouping and not together(party.unit.models):
        raise Illegal(f"Unit {party.id} is regrouping, and cannot {deed} until it is together.")


def check_shooter(field: Field, number: int, weapon: str = "") -> tuple[Party, list[Gunner]]:
    party = field.free(number, "shoot")
    deeds = party.deeds
    if deeds.shot_at is not None:
        raise Illegal(f"Unit {number} has shot this turn, and a unit shoots once.")
    if deeds.ran:
        raise Illegal(f"Unit {number} ran this turn, and a unit either shoots or runs.")
    if deeds.charged:
        raise Illegal(f"Unit {number} has charged, and shooting comes before the charge.")
    if "disarmed" in deeds.hindered:
        raise Illegal(f"Unit {number} is disarmed, and cannot shoot until its next turn.")
    check_regrouped(party, "shoot")
    drove = party.status.drove
    speed = max(firing_speed(model.profile) for model in party.models) if party.tank else drove
    if not within(drove, speed):
        tank = "a tank" if speed == COMBAT_SPEED else "even a fast tank"
        raise Illegal(
            f"Unit {number} drove {inches_over(drove)}, and {tank} fires nothing after more than "
            f"{inches(speed)}."
        )
    named = weapon and gun_named(party, weapon)
    armed = gunners(party, moved=deeds.moved, named=named, drove=drove)
    if not _asked_for(armed, named):
        raise Illegal(_why_unarmed(party, named))
    shocked = [number for number, hull in party.status.hulls.items() if hull.shock != STEADY]
    steady = [each for each in armed if each.model.number not in shocked]
    if not _asked_for(steady, named):
        raise Illegal(f"Unit {number} is shaken or stunned, and cannot shoot until its next turn.")
    return party, steady


def _asked_for(armed: Sequence[Gunner], named: str) -> Sequence[Gunner]:
    """If the order names a gun, only those who can fire it, as if they had no other."""
    if not named:
        return armed
    return [
        Gunner(gunner.model, guns, max(reach for _, reach in guns), 1, gunner.named)
        for gunner in armed
        if (guns := [(gun, reach) for gun, reach in gunner.guns if gun.name == named])
    ]


def _why_unarmed(party: Party, named: str) -> str:
    if _asked_for(gunners(party, moved=False, named=named), named):
        return f"Unit {party.id} has moved, and heavy weapons fire only if it stands still."
    if not named and (kept := gun_names(party, only_once=True)):
        return (
            f"Unit {party.id} keeps its {kept[0]} until an order names it: "
            f"add “with {handle_of(party, kept[0])}”."
        )
    return f"Unit {party.id} has no weapon that it can fire."


def check_shot(field: Field, party: Party, armed: Sequence[Gunner], foe: Foe) -> None:
    if isinstance(foe, Party) and (enemies := field.locked_with(foe)):
        raise Illegal(
            f"Unit {foe.id} is locked in a fight with {listed(e.title for e in enemies)}, "
            "and cannot be shot at."
        )
    named = next((gunner.named.name for gunner in armed if gunner.named), "")
    armed = _asked_for(armed, named)
    reach = max(map(attrgetter("reach"), armed))
    if not field.near(party, foe, reach):
        raise Illegal(
            f"Unit {party.id} is {inches_over(field.gap(party, foe))} from {name_of(foe)} and "
            f"shoots {inches(reach)}{f' with {named}' * bool(named)}"
            f"{' after moving' * party.deeds.moved}."
        )
    guns = ((each.model, gun, reach) for each in armed for gun, reach in each.guns)
    direct: dict[ModelKey, tuple[Model, float]] = {}
    too_near = 0.0
    for model, gun, reach in guns:
        if not (gun.needs_no_line or gun.least_range):
            if model.key not in direct or reach > direct[model.key][1]:
                direct[model.key] = (model, reach)
        elif _in_range(field, model, gun, reach, foe):
            return
        elif not within(gun.least_range, discs_of(foe, model)[0].gap(model)):
            too_near = gun.least_range
    if too_near and not direct:
        raise Illegal(
            f"Unit {party.id} is too near to {name_of(foe)}: it shoots at nothing within "
            f"{inches(too_near)}. Pick another target."
        )
    if why := why_no_line(field, direct.values(), foe):
        raise Illegal(
            f"No gun of unit {party.id} has both range and a clear line to {name_of(foe)}: "
            f"{why}. Pick another target."
        )


def _in_range(
    field: Field,
    model: Model,
    gun: AttackProfile,
    reach: float,
    foe: Foe,
    seen: Sequence[Disc] | None = None,
) -> list[Disc]:
    """What a gun can aim at, nearest first; only a template needs more than the nearest.

    `seen` is what is in view, if that is known.
    """
    if gun.needs_no_line:
        seen = discs_of(foe, model)
    elif seen is None:
        seen = in_view(field, model, foe)
    gaps = ((disc, max(disc.gap(model), 0)) for disc in seen)
    discs = (disc for disc, gap in gaps if within(gun.least_range, gap) and within(gap, reach))
    return list(islice(discs, None if gun.template else 1))


def shots_of(
    field: Field, party: Party, armed: Sequence[Gunner], foe: Foe, victim: Victim
) -> Iterator[Shot]:
    """Each model's best weapons, as many as it fires."""
    for gunner in armed:
        model = gunner.model
        seen = in_view(field, model, foe)
        shots = [
            aimed(field, model, attack, in_range, foe, field.sight)
            for attack, reach in gunner.guns
            if (in_range := _in_range(field, model, attack, reach, foe, seen))
        ]
        yield from chosen(field, gunner, shots, foe, victim)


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
    aim, template = discs[0].at, None
    if attack.template:
        ways = [(d.at, each) for d in discs if (each := template_on(model, attack, d.at))]
        templates, side = [each for _, each in ways], field.state.units[model.unit].side
        friends = [each for each in within_reach(field, templates) if each.side == side]
        spared = touched_by_each(templates, friends, model, field.sight)
        struck = touched_by_each(templates, [foe], model, sight)
        aim, template = ways[min(range(len(ways)), key=lambda n: (spared[n], -struck[n]))]
    return Shot(model, attack, attack.shots_at(gap), aim, template, hit, sight)


def friends_hit(field: Field, shot: Shot) -> int:
    side = field.state.units[shot.model.unit].side
    if not shot.template:
        return 0
    friends = [each for each in within_reach(field, [shot.template]) if each.side == side]
    return int(touched_by_each([shot.template], friends, shot.model, field.sight)[0])


def chosen(field: Field, gunner: Gunner, shots: list[Shot], foe: Foe, victim: Victim) -> list[Shot]:
    """The gun that is named, then the best: one that spares friends, and does most on average."""
    named, room = gunner.named, gunner.at_once
    if named and not any(shot.attack.name == named.name for shot in shots):
        room -= 1  # it holds that gun all the same
        shots = [shot for shot in shots if not named.group or shot.attack.group != named.group]
    all_fire = len(shots) < 2 or room >= MOST_WEAPONS - 1
    if room and all_fire and not any(shot.attack.group for shot in shots):
        return shots

    def merit(shot: Shot) -> tuple[bool, bool, float]:
        harm = sum(map(mean, shot.hit_chances(foe))) * victim.worth(shot.attack, shot.hit)
        asked_for = named is not None and shot.attack.name == named.name
        return asked_for, not friends_hit(field, shot), round(harm, 9)

    merits = [merit(shot) for shot in shots]
    picked: dict[str | int, int] = {}  # one for each gun, whatever its modes
    for place in sorted(range(len(shots)), key=merits.__getitem__, reverse=True):
        if len(picked) < room and (all_fire or not picked or any(merits[place][:2])):
            picked.setdefault(shots[place].attack.group or place, place)
    return [shots[place] for place in sorted(picked.values())]


def by_weapon(shots: Sequence[Shot]) -> dict[AttackProfile, list[Shot]]:
    """In the order in which the models first carry them."""
    volleys: dict[AttackProfile, list[Shot]] = {}
    for shot in shots:
        volleys.setdefault(shot.attack, []).append(shot)
    return volleys
