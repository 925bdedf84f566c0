"""Shooting: weapon by weapon, all rolls to hit, then all rolls to wound, then the saves."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress

from msgspec.structs import replace

from engine.battle.attack_profile import AttackProfile, Throw, attack_profile
from engine.battle.damage.harm import Harm, victim_of
from engine.battle.damage.hits import Hit, Thrown, rolls_of, throw_all, worded
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.nerve import brave_pinning
from engine.battle.party import Foe, party_of, target_for, title_of
from engine.battle.shooting.aiming import Shot, by_weapon, check_shooter, check_shot, shots_of
from engine.battle.shooting.named_weapons import gun_names, handle_of, use_up
from engine.battle.shooting.templates import (
    STAYS,
    Template,
    as_drawn,
    caught,
    drift_bearing,
    drifted,
)
from engine.battle.status import record
from engine.battle.vehicles.wrecks import clear_wrecks
from engine.core.declarations import Adjustment, OrderRule
from engine.core.dice import lined_up, plain
from engine.core.orders import Attack, Order, Target
from engine.core.play import Play
from engine.core.profiles import Weapon
from engine.core.prose import count, inches, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Blow, Burst, Mark, Roll
from engine.core.special_rules import RELENTLESS
from engine.core.state import State
from engine.core.units import Model
from engine.core.weapon_rules import HOT, NEVER

MOST_CHOICES = 25  # of weapon, in one list
OVERHEATING = attack_profile(Weapon(name="Overheating", kind="assault"))


def shoot(play: Play, order: Attack) -> None:
    field = Field(play.state)
    party, armed = check_shooter(field, order.unit, order.weapon)
    foe = field.foe(order.target)
    check_shot(field, party, armed, foe)
    harm = Harm(play, party.models, shot=True)
    victim = harm.victim(foe)
    shots = list(shots_of(field, party, armed, foe, victim))
    braced = any(map(_braces, shots))
    record(play, party.id, shot_at=order.target, braced=braced, crushed=None)

    marks: list[Mark] = [Aim(party.id, order.target)]
    lines = {(s.model.at, s.aim): None for s in shots if not s.attack.flame}
    marks += [Blow(party.side, start, end, "shot") for start, end in lines]
    details, volleys = [], by_weapon(shots)
    overheated: dict[AttackProfile, int] = {}
    for shot in shots:
        if shot.attack.fires_once:
            use_up(play, shot.model, shot.attack)
    for attack, volley in volleys.items():
        each_shot = [shot for shot in volley for _ in range(shot.times)]
        if volley[0].template:
            templates = [each for shot in volley for each in _landed(play, shot, harm.rolls)]
            fired = zip(templates, each_shot, strict=True)
            marks += [as_drawn(template, shot.model, shot.sight) for template, shot in fired]
            details.append(_hit_all_touched(field, harm, attack, foe, each_shot, templates))
        else:
            thrown = throw_all(play, ((attack.to_hit(s.model.profile.bs), s.times) for s in volley))
            if attack.overheats and not party.vehicle:
                overheated[attack] = _mark_ones(thrown)
            harm.rolls += rolls_of("hit", attack.name, party.side, thrown)
            hits = compress(each_shot, (each.passes for each in thrown))
            harm.hit(foe, attack.name, attack, [shot.hit for shot in hits])
    if isinstance(victim, Troops):
        weak = [w.name for w in volleys if w.to_wound(victim.toughness).needs == NEVER]
        details += [f"{listed(weak)} cannot wound Toughness {victim.toughness}."] if weak else []
    outcome = victim.outcome()
    if others := harm.fallen - len(victim.fallen):
        outcome += f", and {count(others, 'other falls', 'others fall')}"
    burns = []
    for attack, ones in overheated.items():
        if ones and (firers := firers_of(play.state, [shot.model for shot in volleys[attack]])):
            wounds = [Thrown(Throw(0), []) for _ in range(ones)]
            harm.rolls += firers.save(
                play, f"{attack.name} overheats", OVERHEATING, wounds, "other"
            )
            marks += firers.fallen
            burns.append(_burns(attack, firers))
    headline = f"{party.title} shoots {title_of(foe)}"
    harm.tell("shoot", headline, outcome, marks, first=details, last=burns)
    clear_wrecks(play, harm)
    for each in harm.victims.values():
        pinned = each.order if isinstance(each, Troops) and each.pinned else []
        if survivor := next((model for model in pinned if play.state.model(model.key)), None):
            brave_pinning(play, survivor.unit)


def _braces(shot: Shot) -> bool:
    return shot.attack.kind in ("rapid", "heavy") and not shot.model.profile.has(RELENTLESS)


def _mark_ones(thrown: Sequence[Thrown]) -> int:
    ones = [each for each in thrown if each.face == 1]
    for each in ones:
        each.word = HOT.word
    return len(ones)


def firers_of(state: State, models: Sequence[Model]) -> Troops | None:
    """Those who fired a hot weapon and still live, as the only ones whom it can wound."""
    if not (living := [model for model in models if state.model(model.key)]):
        return None
    return Troops(state, party_of(state, living[0].unit), [], None).only(living)


def _burns(attack: AttackProfile, firers: Troops) -> str:
    if firers.fallen:
        return f"{attack.name} overheats, and kills {len(firers.fallen)} of those who fired it."
    return f"{attack.name} overheats, and costs {count(firers.wounds_lost, 'wound')}." * bool(
        firers.wounds_lost
    )


def _landed(play: Play, shot: Shot, rolls: list[Roll]) -> Iterator[Template]:
    """Each of one model's templates. A blast stays on a 5+, and otherwise drifts."""
    assert shot.template
    if not isinstance(shot.template, Burst):
        yield from [shot.template] * shot.times
        return
    name, side, skill = shot.attack.name, play.state.side, shot.model.profile.bs
    stays = shot.attack.throw("hit", STAYS)
    for _ in range(shot.times):
        (thrown,) = throw_all(play, [(stays, 1)])
        if stays.only_one and len(thrown.faces) > 1:
            stays = Throw(STAYS)
        roll = lined_up(f"{name}: on target", side, thrown.faces, STAYS)
        roll = worded(roll, [thrown.word, ""][: len(thrown.faces)])
        rolls.append(replace(roll, outcome="stays" if roll.passes else "drifts"))
        if roll.passes:
            yield shot.template
            continue
        distance, way = play.dice(2), play.dice(2)
        far, bearing = max(sum(distance) - skill, 0), drift_bearing(*way)
        outcome = f"{sum(distance)} − BS {skill}: {inches(far)} on {bearing}°"
        rolls.append(plain(f"{name}: drift, bearing", side, distance + way, outcome=outcome))
        yield drifted(shot.template, bearing, far)


def _hit_all_touched(
    field: Field,
    harm: Harm,
    attack: AttackProfile,
    foe: Foe,
    shots: Sequence[Shot],
    templates: Sequence[Template],
) -> str:
    """Hit every base that the templates touch, the target's first. Say what no dice will show."""
    hits: dict[Target, tuple[Foe, list[Hit]]] = {target_for(foe): (foe, [])}
    for shot, template in zip(shots, templates, strict=True):
        for each, bases in caught(field, template, shot.model):
            hits.setdefault(target_for(each), (each, []))[1].extend([shot.hit] * bases)
    unrolled = []
    for target, (each, taken) in hits.items():
        rolled = len(harm.rolls)
        struck = "the blockade" if target == "blockade" else f"#{target}"
        label = attack.name if each is foe else f"{attack.name} on {struck}"
        harm.hit(each, label, attack, taken)
        if taken and len(harm.rolls) == rolled:
            unrolled.append(f"{count(len(taken), 'hit')} on {title_of(each)}")
    if not any(taken for _, taken in hits.values()):
        return f"{attack.name}: no base is touched."
    return f"{attack.name}: {listed(unrolled)}." if unrolled else ""


def _weapon_choices(state: State, order: Attack) -> Iterator[Adjustment]:
    """The best weapons, and each gun whose naming would change what is fired."""
    field = Field(state)
    party, foe = field.own(order.unit), field.foe(order.target)
    victim = victim_of(state, foe, party.models, shot=True)
    variants: dict[object, tuple[Order, str]] = {}
    for name in ("", *gun_names(party)):
        variant = replace(order, weapon=name and handle_of(party, name))
        with suppress(Illegal):
            _, armed = check_shooter(field, order.unit, variant.weapon)
            check_shot(field, party, armed, foe)
            shots = list(shots_of(field, party, armed, foe, victim))
            if variant.weapon:
                once = any(shot.attack.fires_once for shot in shots)
                label = name + ", its one use" * once
            else:
                label = f"the best ({', '.join(dict.fromkeys(s.attack.name for s in shots))})"
            fired = tuple((shot.model.key, shot.attack) for shot in shots)
            variants.setdefault(fired, (variant, label))
    if len(variants) > 1:
        yield Adjustment("Weapon", list(variants.values())[:MOST_CHOICES])


SHOOT = OrderRule(Attack, shoot, adjustments=_weapon_choices)
