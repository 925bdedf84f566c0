"""Shooting: weapon by weapon, all rolls to hit, then all rolls to wound, then the saves."""

from collections.abc import Sequence
from itertools import compress

from msgspec.structs import replace

from engine.battle.attack_profile import NEVER, AttackProfile
from engine.battle.damage.harm import Harm
from engine.battle.damage.hits import Hit, roll_to
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.party import Foe, name_of, target_for, title_of
from engine.battle.shooting.aiming import Shot, by_weapon, check_shooter, check_shot, shots_of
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
from engine.core.declarations import OrderRule
from engine.core.dice import lined_up, plain
from engine.core.orders import Attack, Target
from engine.core.play import Play
from engine.core.prose import count, inches, listed
from engine.core.scene import Aim, Blow, Burst, Mark, Roll


def shoot(play: Play, order: Attack) -> None:
    field = Field(play.state)
    party, armed = check_shooter(field, order.unit)
    foe = field.foe(order.target)
    check_shot(field, party, armed, foe)
    harm = Harm(play, party.models, shot=True)
    victim = harm.victim(foe)
    shots = list(shots_of(field, party, armed, foe, victim))
    braced = any(shot.attack.kind in ("rapid", "heavy") for shot in shots)
    record(play, party.id, shot_at=order.target, braced=braced, crushed=None)

    marks: list[Mark] = [Aim(party.id, order.target)]
    lines = {(s.model.at, s.aim): None for s in shots if not s.attack.flame}
    marks += [Blow(party.side, start, end, "shot") for start, end in lines]
    details, volleys = [], by_weapon(shots)
    for attack, volley in volleys.items():
        each_shot = [shot for shot in volley for _ in range(shot.times)]
        if volley[0].template:
            templates = [_landed(play, shot, harm.rolls) for shot in each_shot]
            fired = zip(templates, each_shot, strict=True)
            marks += [as_drawn(template, shot.model, shot.sight) for template, shot in fired]
            details.append(_hit_all_touched(field, harm, attack, foe, each_shot, templates))
        else:
            harm.hit(foe, attack.name, attack, _roll_to_hit(play, attack, each_shot, harm.rolls))
    if isinstance(victim, Troops):
        weak = [w.name for w in volleys if w.to_wound(victim.toughness).needs == NEVER]
        details += [f"{listed(weak)} cannot wound Toughness {victim.toughness}."] if weak else []
    outcome = victim.outcome()
    if others := harm.fallen - len(victim.fallen):
        outcome += f", and {count(others, 'other falls', 'others fall')}"
    harm.tell("shoot", f"{party.title} shoots {title_of(foe)}", outcome, marks, first=details)
    clear_wrecks(play, harm)


def _roll_to_hit(
    play: Play, attack: AttackProfile, shots: Sequence[Shot], rolls: list[Roll]
) -> list[Hit]:
    throws = [attack.to_hit(shot.model.profile.bs) for shot in shots]
    hits, rolled = roll_to(play, "hit", attack.name, play.state.side, throws)
    rolls += rolled
    return [shot.hit for shot in compress(shots, hits)]


def _landed(play: Play, shot: Shot, rolls: list[Roll]) -> Template:
    """A blast stays on a 5+, and otherwise drifts."""
    assert shot.template
    if not isinstance(shot.template, Burst):
        return shot.template
    name, side, skill = shot.attack.name, play.state.side, shot.model.profile.bs
    faces = [play.die()]
    if faces[0] < STAYS and shot.attack.throw("hit", STAYS).again:
        faces.append(play.die())
    roll = lined_up(f"{name}: on target", side, faces, STAYS)
    rolls.append(replace(roll, outcome="stays" if roll.passes else "drifts"))
    if roll.passes:
        return shot.template
    distance, way = play.dice(2), play.dice(2)
    far, bearing = max(sum(distance) - skill, 0), drift_bearing(*way)
    outcome = f"{sum(distance)} − BS {skill}: {inches(far)} on {bearing}°"
    rolls.append(plain(f"{name}: drift, bearing", side, distance + way, outcome=outcome))
    return drifted(shot.template, bearing, far)


def _hit_all_touched(
    field: Field,
    harm: Harm,
    attack: AttackProfile,
    foe: Foe,
    shots: Sequence[Shot],
    templates: Sequence[Template],
) -> str:
    """Hit every base that the templates touch, the target's first, and say how many they were."""
    hits: dict[Target, tuple[Foe, list[Hit]]] = {target_for(foe): (foe, [])}
    for shot, template in zip(shots, templates, strict=True):
        for each, bases in caught(field, template, shot.model):
            hits.setdefault(target_for(each), (each, []))[1].extend([shot.hit] * bases)
    for each, taken in hits.values():
        label = attack.name if each is foe else f"{attack.name} on {name_of(each)}"
        harm.hit(each, label, attack, taken)
    scores = [f"{count(len(n), 'hit')} on {title_of(each)}" for each, n in hits.values() if n]
    return f"{attack.name}: {listed(scores) or 'no base is touched'}."


SHOOT = OrderRule(Attack, shoot)
