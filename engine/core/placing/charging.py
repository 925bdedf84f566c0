"""A charge, which is also how a unit that is in a fight closes in."""

from collections.abc import Mapping, Sequence

from engine.core.geometry import Rect, within
from engine.core.measuring import CONTACT
from engine.core.placing.foothold import SHY, Chargers
from engine.core.placing.linking import ARMS_LENGTH, at_start, groups, linchpins, link_up
from engine.core.placing.manoeuvre import Manoeuvre, Walker
from engine.core.placing.paths import Path
from engine.core.placing.plan import Gait, Plan
from engine.core.placing.quarry import Quarry
from engine.core.placing.wrapping import wrap_round
from engine.core.prose import inches, inches_over
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model, ModelKey


def can_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> bool:
    """To ask this of several targets, keep the `Chargers`."""
    return Chargers(state, models, gait).can_reach(target)


def plan_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> Plan:
    """Move into contact with a unit or the blockade. Raises Illegal if that is out of reach."""
    chargers = Chargers(state, models, gait)
    walkers, ground = chargers.walkers, chargers.ground
    quarry = Quarry(target, walkers)
    pairs = quarry.in_reach(walkers)
    shy_room = ground.room(SHY, but_touch={target} if isinstance(target, Rect) else {*quarry.marks})
    move = Manoeuvre(ground, shy_room, walkers, gait.flies)
    if front := {walker.key: (walker.start,) for gap, walker, _ in pairs if within(gap, CONTACT)}:
        standing = Plan.along({walker.key: (walker.start,) for walker in walkers})
        return _pile_in(move, quarry, front) or standing

    best: tuple[Walker, Path, Plan] | None = None
    for leader, path in chargers.footholds(pairs) if pairs else ():
        clear_of_others = shy_room.is_free(path[-1], leader.radius)
        if clear_of_others or not best:
            best = leader, path, chargers.move.plan()
        if clear_of_others:
            break
    if not best:
        raise Illegal(_why_not(walkers, quarry, target, in_reach=bool(pairs)))
    leader, path, foothold = best
    return _pile_in(move, quarry, {leader.key: path}) or foothold


def _pile_in(move: Manoeuvre, quarry: Quarry, front: Mapping[ModelKey, Path]) -> Plan | None:
    """Bring up the rest of the unit, around the models whose paths into contact are settled."""
    together = len(groups(at_start(move.walkers))) == 1
    in_contact = [walker for walker in move.walkers if walker.key in front]

    def attempt(fixed: set[ModelKey]) -> Plan | None:
        move.start_again()
        for walker in move.walkers:
            if walker.key in fixed:
                move.put(walker, front.get(walker.key, (walker.start,)))
        if wrap_round(move, quarry, in_contact) and not (
            together and link_up(move, in_contact[0], ARMS_LENGTH, fixed)
        ):
            return move.plan()
        return None

    plan = attempt(set(front))
    if not plan and together and len(front) > 1:
        return attempt(linchpins(move.walkers, front))
    return plan


def _why_not(
    walkers: Sequence[Walker], quarry: Quarry, target: Sequence[Model] | Rect, *, in_reach: bool
) -> str:
    unit = f"Unit {walkers[0].key[0]}"
    enemy = "the blockade" if isinstance(target, Rect) else f"unit {target[0].unit}"
    nearest = min(walkers, key=lambda walker: quarry.gap(walker.start, walker.radius))
    away, reach = quarry.gap(nearest.start, nearest.radius), inches(nearest.allowance)
    if not in_reach:
        return f"{unit} is {inches_over(away)} from {enemy} and charges {reach}. Move closer first."
    return (
        f"{unit} has no way of {reach} or less into contact with {enemy} that clears terrain and "
        "other enemies, ends on free ground and keeps it together. Move closer or round first."
    )
