"""The first steps of an attack: declaring it, the defence, and the use dice."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import cast

from msgspec.structs import replace

from engine.core.declarations import Decision, OrderRule
from engine.core.geometry import box_of, gap_between, within
from engine.core.measuring import CONTACT, in_the_way, least_gap, lines_within
from engine.core.odds import mean
from engine.core.options import Option, allowed, target_label
from engine.core.orders import Answer, Assault, Attack, Charge, SetStanding
from engine.core.play import Play
from engine.core.prose import count, inches, inches_over
from engine.core.refusals import Illegal
from engine.core.sides import other, player
from engine.core.sight import sight
from engine.core.standing import StandingOrder
from engine.core.state import State
from engine.core.units import Unit
from engine.core.words import Verb
from engine.movement.ground import disc
from engine.skirmish import critical_miss, damage, movement
from engine.skirmish.clash import Clash, Stance, active, armed, blows, clash_of, declared
from engine.skirmish.ledger import one_action_only
from engine.skirmish.odds import matchup, prospects
from engine.skirmish.squads import set_status, squad_type, status


class Defend(Answer, frozen=True, tag="Defend"):
    stance: Stance

    def as_standing(self) -> list[SetStanding]:
        return [SetStanding("defence", self.stance), SetStanding("defence", "best")]


def opponents(state: State, order: Assault) -> tuple[Unit, Unit]:
    squad = state.own(order.unit)
    if order.target == "blockade":
        raise Illegal("Minifigs can only attack an enemy squad. Name it by its number.")
    return squad, state.enemy(order.target)


def check_may_attack(state: State, squad: Unit) -> None:
    if status(squad).attacked:
        raise Illegal(f"Unit {squad.id} has already attacked this turn.")
    if status(squad).moved and one_action_only(state):
        raise Illegal(
            f"Unit {squad.id} has moved, and by the house rule actions = either it cannot "
            "also attack this turn."
        )


def check_attack(state: State, squad: Unit, enemy: Unit) -> None:
    check_may_attack(state, squad)
    if not active(state, squad, enemy):
        raise Illegal(_out_of_reach(state, squad, enemy))


def check_charge(state: State, squad: Unit, enemy: Unit) -> None:
    check_may_attack(state, squad)
    if not movement.touching(state, squad, enemy):
        movement.check_may_close(state, squad, enemy)


def attack(play: Play, order: Attack) -> None:
    if order.weapon:
        raise Illegal(f"A squad has no choice of weapon. Say “attack {order.unit} {order.target}”.")
    squad, enemy = opponents(play.state, order)
    check_attack(play.state, squad, enemy)
    _declare(play, squad, enemy)


def charge(play: Play, order: Charge) -> None:
    squad, enemy = opponents(play.state, order)
    check_charge(play.state, squad, enemy)
    if not (in_contact := movement.touching(play.state, squad, enemy)):
        movement.close_in(play, squad, enemy)
    _declare(play, play.state.units[squad.id], enemy, pictured=in_contact)


def defend(play: Play, order: Defend) -> None:
    _use(play, replace(clash_of(play.state), stance=order.stance))


def _declare(play: Play, squad: Unit, enemy: Unit, *, pictured: bool = True) -> None:
    clash = declared(play.state, squad, enemy)
    set_status(play, squad.id, attacked=True)
    if not clash.defending:
        _use(play, clash)
        return
    question = f"{player(enemy.side)}: does {enemy.title} Parry or Counter-attack?"
    DEFENCE.ask(play, enemy.side, question, clash)
    play.tell(
        "declare",
        f"{squad.title} attacks {enemy.title}",
        f"{count(len(clash.attacking), 'minifig')} against {len(clash.defending)}",
        marks=blows(play.state, clash),
        details=clash.modifiers,
        pictured=pictured,
    )


def _use(play: Play, clash: Clash) -> None:
    """One die for each active attacker that is armed. After it the whole squad is armed again."""
    rolling = armed(play.state.units[clash.attacker], clash.attacking)
    clash = replace(clash, use=tuple(zip(rolling, play.dice(len(rolling)), strict=True)))
    set_status(play, clash.attacker, disarmed=())
    if clash.fumblers:
        critical_miss.ask_for_a_suggestion(play, clash)
    else:
        damage.resolve(play, clash)


def _out_of_reach(state: State, squad: Unit, enemy: Unit) -> str:
    distance, reach = least_gap(squad.models, enemy.models), squad_type(squad).range
    away = f"Unit {squad.id} is {inches_over(distance)} from unit {enemy.id}"
    if lines := lines_within(squad.models, enemy.models, reach or CONTACT):
        why = in_the_way(state, sight(state), lines)
        return f"Unit {squad.id} has no clear line to unit {enemy.id}: {why}."
    return f"{away} and shoots {inches(reach)}." if reach else f"{away} and fights only in contact."


def _pairs(state: State, reach: Callable[[Unit], float]) -> Iterator[tuple[Unit, Unit]]:
    """Each squad and enemy, but for those that are too far apart to be worth a check."""
    boxes = {unit.id: box_of(map(disc, unit.models)) for unit in state.on_table()}
    for squad, enemy in product(state.on_table(state.side), state.on_table(other(state.side))):
        if within(gap_between(boxes[squad.id], boxes[enemy.id]), reach(squad) + CONTACT):
            yield squad, enemy


def _attacks(state: State) -> Iterator[Option]:
    for squad, enemy in _pairs(state, lambda squad: squad_type(squad).range):
        if allowed(check_attack, state, squad, enemy):
            yield Option(Attack(squad.id, enemy.id), target_label(state, squad, enemy.id))


def _charges(state: State) -> Iterator[Option]:
    """One from contact would be a plain attack, and is not offered."""
    for squad, enemy in _pairs(state, lambda squad: max(m.profile.move for m in squad.models)):
        if not movement.touching(state, squad, enemy) and allowed(
            check_charge, state, squad, enemy
        ):
            yield Option(Charge(squad.id, enemy.id), target_label(state, squad, enemy.id))


def _defences(state: State) -> Iterator[Option]:
    ahead = prospects(matchup(state, clash_of(state)))
    parried, countered, kills = map(mean, ahead)
    best = ahead.best_defence
    yield Option(Defend("parry"), "Parry", f"expect to lose {parried:.1f}", best == "parry")
    outlook = f"expect to lose {countered:.1f} and kill {kills:.1f}"
    yield Option(Defend("counter"), "Counter-attack", outlook, best == "counter")


def _standing_defence(state: State, value: str) -> Defend:
    if value == "best":
        return Defend(prospects(matchup(state, clash_of(state))).best_defence)
    return Defend(cast(Stance, value))


ATTACK = OrderRule(Attack, attack, options=_attacks)
CHARGE = OrderRule(Charge, charge, options=_charges)
STANCES = [Verb("parry", lambda _: Defend("parry")), Verb("counter", lambda _: Defend("counter"))]
DEFENCE = Decision(
    name="defence",
    waiting="to Parry or Counter-attack",
    status="{}: parry or counter?",
    answers=(OrderRule(Defend, defend, STANCES),),
    options=_defences,
    standing=StandingOrder(
        key="defence",
        title="When attacked",
        about="Parry or Counter-attack",
        choices={
            "ask": "ask me",
            "parry": "Parry",
            "counter": "Counter-attack",
            "best": "take the better defence",
        },
        answer=_standing_defence,
        quick="best",
        unit_of=lambda state: clash_of(state).defender,
    ),
    hint="A Parry may save your minifigs. A Counter-attack hits back instead.",
    shows_odds=True,
)
