"""Getting into a transport, and out of it."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from engine.battle.field import Field
from engine.battle.party import KEEP_OFF, Party, party_of
from engine.battle.status import record, status_of
from engine.core.declarations import Adjustment, OrderRule
from engine.core.geometry import BEARINGS, Point
from engine.core.measuring import in_the_way, lines_within, reaches
from engine.core.orders import Destination, Heading, Pairing, UnitOrder
from engine.core.play import Play
from engine.core.prose import count, inches_over
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Trail
from engine.core.sight import footing
from engine.core.special_rules import ASSAULT_VEHICLE, BULKY, TRANSPORT
from engine.core.state import State
from engine.core.units import Model, ModelKey, Unit, middle
from engine.core.words import Verb, Words
from engine.movement.disembarking import plan_disembark
from engine.movement.plan import Gait

BOARDING = 2
GETTING_OUT = Gait(keep_off=KEEP_OFF)


class Embark(Pairing, frozen=True, tag="Embark"):
    verb = "embark"
    while_deploying = True


class Disembark(UnitOrder, frozen=True, tag="Disembark"):
    verb = "disembark"
    while_deploying = True
    to: Destination | None = None  # toward the enemy's edge unless given


def passengers_of(state: State, transport: Unit) -> Party | None:
    riders = (unit for unit in state.living() if unit.inside == transport.id)
    return next((party_of(state, unit.id) for unit in riders), None)


def on_foot(unit: Unit) -> bool:
    return all(rule.on_foot for rule in unit.rules)


def seats_for(models: Iterable[Model]) -> int:
    return sum(model.profile.number_of(BULKY) or 1 for model in models)


def check_room(transport: Unit, party: Party) -> None:
    if not all(map(on_foot, party.members)):
        raise Illegal("A transport carries models on foot only: no vehicles, and no monsters.")
    if (seats := seats_for(party.models)) > transport.capacity:
        raise Illegal(
            f"Unit {transport.id} carries {count(transport.capacity, 'model')}, "
            f"and unit {party.id} would need room for {seats}"
            f"{', being bulky' * (seats > len(party.models))}."
        )


def check_embark(field: Field, order: Embark) -> tuple[Party, Party]:
    state, number = field.state, order.unit
    party = field.own(number) if state.deploying else field.free(number, "embark")
    transport = field.own(order.target)
    if not transport.unit.has(TRANSPORT):
        raise Illegal(f"Unit {transport.id} is not a transport. Name one that is.")
    if party.unit.inside is not None:
        raise Illegal(f"Unit {number} is inside unit {party.unit.inside} already.")
    check_room(transport.unit, party)
    if aboard := passengers_of(state, transport.unit):
        raise Illegal(
            f"A transport carries one unit, and unit {transport.id} has {aboard.title} inside. "
            f"“disembark {aboard.id}” first."
        )
    if state.deploying:
        return party, transport
    if party.deeds.shot_at is not None or party.deeds.charged:
        raise Illegal(f"Unit {number} has attacked, so it cannot move. It can embark next turn.")
    if party.status.pinned:
        raise Illegal(f"Unit {number} is pinned, so it cannot embark.")
    if party.halted:
        raise Illegal(f"Unit {number} is {party.halted}, so it cannot embark.")
    if party.deeds.disembarked:
        raise Illegal(f"Unit {number} got out this turn. It can embark again next turn.")
    if not field.near(party, transport, BOARDING):
        raise Illegal(
            f"Unit {number} is {inches_over(field.gap(party, transport))} from unit "
            f'{transport.id}, and embarks within {BOARDING}". Bring them closer first.'
        )
    if not reaches(footing(state), party.models, transport.models, BOARDING):
        lines = lines_within(party.models, transport.models, BOARDING)
        raise Illegal(
            f"Unit {number} cannot board unit {transport.id}: "
            f"{in_the_way(state, footing(state), lines)}. Bring them to the same side first."
        )
    return party, transport


def embark(play: Play, order: Embark) -> None:
    party, transport = check_embark(Field(play.state), order)
    marks: list[Aim | Trail] = [Aim(transport.id)] if transport.unit.on_table else []
    if marks and party.unit.on_table:
        way = (middle(party.models).rounded(), transport.unit.centre)
        marks.append(Trail(party.id, tuple(m.piece for m in party.models), way, 0))
    play.place(dict.fromkeys(model.key for model in party.models))
    for member in party.members:
        play.change(member.id, inside=transport.id)
    play.tell(
        "transport",
        f"{party.title} boards {transport.title}",
        f"{len(party.models)} aboard",
        marks=marks,
        pictured=not play.state.deploying,
    )


def check_disembark(
    field: Field, number: int, to: Destination | None = None
) -> tuple[Party, Unit, dict[ModelKey, Point]]:
    party = field.own(number)
    if party.unit.inside is None:
        raise Illegal(f"Unit {number} is not inside a transport.")
    transport = field.state.units[party.unit.inside]
    if field.state.deploying:
        return party, transport, {}
    if party.halted:
        raise Illegal(f"Unit {number} is {party.halted}, so it cannot get out.")
    places = plan_disembark(
        field.state, party.models, transport.models[0], to, GETTING_OUT, must_fit=True
    )
    return party, transport, places


def disembark(play: Play, order: Disembark) -> None:
    party, transport, places = check_disembark(Field(play.state), order.unit, order.to)
    headline = f"{party.title} gets out of {transport.title}"
    if play.state.deploying:
        for member in party.members:
            play.change(member.id, inside=None)
        play.tell("transport", headline, "it deploys on foot", pictured=False)
        return
    get_out(play, party, transport, places)
    deeds = party_of(play.state, party.id).deeds
    barred = "move or run, but it may charge" if deeds.storming else "move or charge this turn"
    play.tell(
        "transport",
        headline,
        f"at {play.state.table.square_at(play.state.units[party.id].centre)}",
        marks=[Aim(party.id), Aim(transport.id)],
        details=[f"Its transport has moved, so it cannot {barred}." * deeds.ferried],
    )


def get_out(play: Play, party: Party, transport: Unit, places: Mapping[ModelKey, Point]) -> None:
    play.place(places)
    for member in party.members:
        play.change(member.id, inside=None)
    ferried = transport.side == play.state.side and status_of(transport).drove > 0
    record(play, party.id, disembarked=True, ferried=ferried, moved=ferried or party.deeds.moved)
    if ferried and transport.has(ASSAULT_VEHICLE):
        record(play, party.id, storming=True)


def _read_disembark(words: Words) -> Disembark:
    return Disembark(words.unit(), words.destination() if words.next else None)


def _ways_out(state: State, order: Disembark) -> Iterator[Adjustment]:
    if not state.deploying:
        ways = [(None, "forward"), *((Heading(way), way) for way in BEARINGS)]
        yield Adjustment("Way out", [(replace(order, to=to), label) for to, label in ways])


EMBARK = OrderRule(
    Embark, embark, [Verb("embark 3 5", lambda words: Embark(words.unit(), words.unit()))]
)
DISEMBARK = OrderRule(
    Disembark, disembark, [Verb("disembark 3 F5", _read_disembark)], adjustments=_ways_out
)
