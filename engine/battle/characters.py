"""Characters joining units, and leaving them."""

from engine.battle.field import Field
from engine.battle.losses import part_ways
from engine.battle.party import Party
from engine.battle.status import BattleStatus, TurnActions, mark
from engine.battle.vehicles.transports import check_room
from engine.core.declarations import OrderRule
from engine.core.measuring import LINK, in_the_way, lines_within, reaches
from engine.core.orders import Pairing, UnitOrder
from engine.core.play import Play
from engine.core.prose import inches_over
from engine.core.refusals import Illegal
from engine.core.scene import Aim
from engine.core.sight import walls
from engine.core.special_rules import CHARACTER
from engine.core.words import Verb


class Join(Pairing, frozen=True, tag="Join"):
    verb = "join"
    while_deploying = True


class Leave(UnitOrder, frozen=True, tag="Leave"):
    verb = "leave"
    while_deploying = True


def check_join(field: Field, order: Join) -> tuple[Party, Party]:
    deploying = field.state.deploying
    character, host = (
        field.own(number) if deploying else field.free(number, "join or be joined")
        for number in (order.unit, order.target)
    )
    if not character.unit.has(CHARACTER) or character.vehicle:
        raise Illegal(f"Only a character on foot joins a unit, and unit {character.id} is not one.")
    if host is character or host.vehicle:
        raise Illegal(f"Unit {character.id} can join another of your units, but not a vehicle.")
    if len(character.members) > 1:
        follower = character.members[1].id
        raise Illegal(f"Unit {follower} has joined unit {character.id}. “leave {follower}” first.")
    if character.unit.inside is not None:
        raise Illegal(f"Unit {character.id} is in a transport. “disembark {character.id}” first.")
    if host.unit.inside is not None:
        check_room(field.state.units[host.unit.inside], Party([*host.members, character.unit]))
    if not deploying and not field.near(character, host, LINK):
        raise Illegal(
            f"Unit {character.id} is {inches_over(field.gap(character, host))} from unit "
            f'{host.id}, and joins within {LINK:g}". Bring them closer first.'
        )
    if not deploying and not _beside(field, character, host):
        lines = lines_within(character.models, host.models, LINK)
        raise Illegal(
            f"Unit {character.id} cannot join unit {host.id}: "
            f"{in_the_way(field.state, walls(field.state), lines)}. "
            "Bring them to the same side first."
        )
    return character, host


def _beside(field: Field, character: Party, host: Party) -> bool:
    return reaches(walls(field.state), character.models, host.models, LINK)


def join(play: Play, order: Join) -> None:
    field = Field(play.state)
    character, host = check_join(field, order)
    deeds = _either(host.deeds, character.deeds)
    losses = host.status.losses + character.status.losses
    next_turn = tuple(sorted({*host.status.next_turn, *character.status.next_turn}))
    mark(play, host.id, deeds=deeds, losses=losses, next_turn=next_turn)
    for hindrance in ("pinned", "next_pinned"):  # joining is no way out of it
        if getattr(character.status, hindrance):
            mark(play, host.id, **{hindrance: True})
    play.change(character.id, joined=host.id, inside=host.unit.inside, status=BattleStatus())
    headline = f"{character.title} joins {host.title}"
    if character.unit.on_table and host.unit.on_table and _beside(field, character, host):
        spent = f"What unit {character.id} has done this turn counts for them both."
        play.tell("join", headline, marks=[Aim(host.id)], details=[spent * (deeds != host.deeds)])
        return
    lifted = character.unit.on_table or host.unit.on_table
    play.place(dict.fromkeys(model.key for model in (*character.models, *host.models)))
    again = lifted and host.unit.inside is None
    details = [f"Place them together with “deploy {host.id}”." * again]
    play.tell("join", headline, details=details, pictured=lifted)


def _either(unit: TurnActions, character: TurnActions) -> TurnActions:
    """Joining never lets a model do anything twice."""
    targets = {unit.shot_at, character.shot_at} - {None}
    stormers = [each.storming for each in (unit, character) if each.ferried]
    return TurnActions(
        moved=unit.moved or character.moved,
        ran=unit.ran or character.ran,
        shot_at=character.shot_at if unit.shot_at is None else unit.shot_at,
        braced=unit.braced or character.braced or len(targets) > 1,
        charged=unit.charged or character.charged,
        shunters=tuple(dict.fromkeys(unit.shunters + character.shunters)),
        disembarked=unit.disembarked or character.disembarked,
        ferried=unit.ferried or character.ferried,
        hindered=tuple(sorted({*unit.hindered, *character.hindered})),
        storming=any(stormers) and all(stormers),
    )


def check_leave(field: Field, order: Leave) -> Party:
    host = field.state.own(order.unit).joined
    if host is None:
        raise Illegal(f"Unit {order.unit} has not joined a unit, so it has none to leave.")
    return field.own(host) if field.state.deploying else field.free(host, "be left")


def leave(play: Play, order: Leave) -> None:
    host = check_leave(Field(play.state), order)
    part_ways(play, order.unit)
    character = play.change(order.unit, inside=None)
    play.tell(
        "join",
        f"{character.title} leaves {host.title}",
        marks=[Aim(character.id)] if character.on_table else [],
        pictured=character.on_table,
    )


JOIN = OrderRule(Join, join, [Verb("join 1 3", lambda words: Join(words.unit(), words.unit()))])
LEAVE = OrderRule(Leave, leave, [Verb("leave 1", lambda words: Leave(words.unit()))])
