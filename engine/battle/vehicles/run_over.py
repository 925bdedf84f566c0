"""Running over: a tank drives straight into an enemy unit."""

from engine.battle.attack_profile import attack_profile
from engine.battle.damage.harm import Harm
from engine.battle.damage.hits import Hit
from engine.battle.field import Field
from engine.battle.movement import check_mobile, check_move, follow, log_inches
from engine.battle.party import (
    Foe,
    Party,
    discs_of,
    is_tank,
    name_of,
    party_of,
    target_for,
    title_of,
)
from engine.battle.status import record
from engine.battle.vehicles.driving import Road
from engine.battle.vehicles.wrecks import clear_wrecks
from engine.core.declarations import OrderRule
from engine.core.dice import plain
from engine.core.measuring import CONTACT
from engine.core.orders import Assault
from engine.core.play import Play
from engine.core.profiles import Weapon
from engine.core.prose import count, inches, inches_over
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Burst, Mark
from engine.core.units import Model
from engine.core.words import Verb
from engine.movement.plan import Plan, slowed_to

TRACKS = attack_profile(Weapon(name="Tracks", kind="melee", s=10, ap=2))
LARGE_UNIT = 10


class RunOver(Assault, frozen=True, tag="RunOver"):
    verb = "runover"
    repeatable = True

    @property
    def spoken(self) -> str:
        return "run over"


def dice_for_hits(foe: Foe) -> int:
    return 2 if isinstance(foe, Party) and len(foe.models) > LARGE_UNIT else 1


def earns_another(killed: int, had: int) -> bool:
    """More than 75%."""
    return 4 * killed > 3 * had


def hit_by(tank: Party, foe: Foe) -> Hit:
    walker = isinstance(foe, Party) and foe.vehicle and not foe.tank
    return Hit(_leader(tank, foe).at, quarter="front" if walker else None)


def _leader(tank: Party, foe: Foe) -> Model:
    return min(tank.models, key=lambda model: discs_of(foe, model)[0].gap(model))


def check_tank(field: Field, number: int) -> Party:
    tank = field.ordered(number)
    if not tank.tank:
        raise Illegal(f"Only a tank runs over. Unit {number} can “charge” or “shunt”.")
    check_mobile(tank, "run over")
    if tank.deeds.crushed is not None:
        return tank
    if tank.deeds.moved and tank.deeds.shot_at is None:
        raise Illegal(
            f"Running over is a tank's move, and unit {number} has made its move. It goes again "
            "only after a run-over that kills more than 75% of a unit."
        )
    return check_move(field, number, "run over")


def drive_into(field: Field, road: Road, foe: Foe) -> Plan | None:
    """None where it needs no distance: it is in contact, or has earned another go at this unit."""
    tank, left = road.tank, road.inches
    if foe in field.touching(tank):
        return None
    if not field.near(tank, foe, left + CONTACT):
        trouble = f"is {inches_over(field.gap(tank, foe))} away, and it can drive {inches(left)}"
        trouble += " through difficult ground" * road.slowed
    elif isinstance(drive := road.drive_at(foe), Plan):
        if not road.slowed and road.going.entry(drive) is not None:
            return drive_into(field, Road(field, tank, slowed=True), foe)
        return drive._replace(slowed=road.slowed)
    else:
        trouble = f"cannot be reached in a straight line: {drive}"
    if tank.deeds.crushed == target_for(foe):
        return None
    raise Illegal(
        f"Unit {tank.id} runs over by driving straight into contact, but {name_of(foe)} "
        f"{trouble}. Pick another target, or line it up for a later turn."
    )


def run_over(play: Play, order: RunOver) -> None:
    field = Field(play.state)
    tank, foe = check_tank(field, order.unit), field.foe(order.target)
    marks: list[Mark] = [Aim(tank.id, order.target)]
    if plan := drive_into(field, Road(field, tank), foe):
        marks.append(follow(play, tank, plan, "track"))
        log_inches(play, tank.id, plan.inches)
        record(play, tank.id, slowed=plan.slowed)
        tank = party_of(play.state, tank.id)
    marks.append(Burst(discs_of(foe, _leader(tank, foe))[0].at, 1, "impact"))

    record(play, tank.id, moved=True, crushed=order.target)
    harm, faces = Harm(play, tank.models), play.dice(dice_for_hits(foe))
    harm.rolls.append(plain("Hits", tank.side, faces, outcome=count(sum(faces), "hit")))
    harm.hit(foe, TRACKS.name, TRACKS, [hit_by(tank, foe)] * sum(faces))
    victim = harm.victim(foe)
    if isinstance(foe, Party):
        again = earns_another(len(victim.fallen), len(foe.models))
    else:
        again = victim.destroyed
    if not again:
        record(play, tank.id, crushed=None)
    left = inches((slowed_to(tank.move) if tank.deeds.slowed else tank.move) - tank.status.drove)
    feat = "made a wreck" if is_tank(foe) else "killed over 75%"
    details = [f"It {feat}, and may run over again within {left}."]
    headline = f"{tank.title} runs over {title_of(foe)}"
    harm.tell("run-over", headline, victim.outcome(), marks, last=details if again else [])
    clear_wrecks(play, harm)


RUN_OVER = OrderRule(
    RunOver,
    run_over,
    [Verb("runover 5 12", lambda words: RunOver(words.unit(), words.target()))],
    hint="A tank can run a unit over. Over 10 models take two dice of hits.",
)
