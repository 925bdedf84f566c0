"""Shunting: a charge in which the chargers try to fling their opponents instead of striking."""

import math
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from engine.battle.bridge.contest import Account, Contest
from engine.battle.bridge.fling import FlingAim, burn, landing, read_aim
from engine.battle.bridge.shunt_charge import (
    check_shunt,
    check_shuntable,
    check_shunter,
    opponent_of,
)
from engine.battle.bridge.split import Splits, settle_splits, splits_to_watch
from engine.battle.charging import rush
from engine.battle.field import Field
from engine.battle.melee.strikes import to_strike
from engine.battle.party import party_of
from engine.battle.status import record
from engine.battle.vehicles.wrecks import bail_out
from engine.core.declarations import Adjustment, Decision, OrderRule
from engine.core.geometry import BEARINGS, Direction
from engine.core.options import Option
from engine.core.orders import Answer, Assault, SetStanding
from engine.core.parts import Part
from engine.core.play import Play
from engine.core.prose import count, inches, toll
from engine.core.scene import Aim, Burst, Flight, Kind, Mark, Roll, Spotlight
from engine.core.sides import other, player
from engine.core.standing import StandingOrder
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.core.words import Verb, Words
from engine.movement.straight_lines import Landing


class Shunt(Assault, frozen=True, tag="Shunt"):
    verb = "shunt"
    aim: FlingAim | None = None  # toward the lava unless given


class Fling(Answer, frozen=True, tag="Fling"):
    verb = "fling"
    aim: FlingAim

    def as_standing(self) -> list[SetStanding]:
        return [SetStanding("fling", self.aim.way)]


class Shunting(Part, Struct, frozen=True, tag="Shunting"):
    """A shunt that has stopped for the defender to aim a fling."""

    unit: int
    target: int
    aim: FlingAim
    opponents: tuple[ModelKey, ...]
    tries: tuple[ModelKey, ...]  # a charger for each try that is still to come
    splits: Splits
    loser: ModelKey | None = None
    inches: int = 0  # how far the loser may be flung
    had: tuple[int, int] | None = (
        None  # the models of the target's side and the chargers', at first
    )
    flung: int = 0  # in the events that have been told


def shunt(play: Play, order: Shunt) -> None:
    field = Field(play.state)
    party = check_shunter(field, order.unit)
    target = check_shuntable(field.state, field.foe(order.target))
    rush(play, party, target, check_shunt(field, party, target).plan(), shunting=True)
    if target.status.fleeing:
        return
    party = party_of(play.state, party.id)
    tries = tuple(
        charger.key
        for charger in party.models
        if opponent_of(play.state, charger, target.models)
        for _ in range(charger.profile.a + 1)
    )
    opponents = tuple(model.key for model in target.models)
    splits = splits_to_watch(party, target)
    had = (play.state.models_left(target.side), play.state.models_left(party.side))
    step = Shunting(party.id, target.id, order.aim or FlingAim(), opponents, tries, splits, had=had)
    _Tries(play, step).go_on()


def answer_fling(play: Play, order: Fling) -> None:
    step, loser = flung_charger(play.state)
    play.update(pending=None)
    tries = _Tries(play, step)
    tries.fling(loser, order.aim, step.inches, f"{player(other(play.state.side))} takes aim")
    tries.go_on()


def flung_charger(state: State) -> tuple[Shunting, Model]:
    assert state.pending
    step = state.pending.step
    assert isinstance(step, Shunting)
    assert step.loser
    loser = state.model(step.loser)
    assert loser
    return step, loser


class _Tries:
    """Settles the tries in turn. It tells of them at each fall into lava, wait and end."""

    def __init__(self, play: Play, step: Shunting) -> None:
        self.play, self.step, self.account = play, step, Account()
        self.tries = list(step.tries)

    def go_on(self) -> None:
        play = self.play
        while self.tries and not play.state.pending:
            charger = play.state.model(self.tries.pop(0))
            enemies = filter(None, map(play.state.model, self.step.opponents))
            if charger and (opponent := opponent_of(play.state, charger, enemies)):
                self._try(charger, opponent)
        if not play.state.pending:
            self._tell_the_rest()
            settle_splits(play, self.step.splits)

    def _try(self, charger: Model, opponent: Model) -> None:
        play, account = self.play, self.account
        party = party_of(play.state, charger.unit)
        if charger.key not in party.deeds.shunters:
            record(play, party.id, shunters=(*party.deeds.shunters, charger.key))
        face, needs = play.die(), to_strike(charger.profile.ws, opponent.profile.ws)
        account.to_hit.append((face, needs))
        if face < needs:
            return
        contest = Contest(play.die(), charger.profile.s, play.die(), opponent.profile.s)
        account.contests.append(contest)
        if contest.lead > 0:
            self.fling(opponent, self.step.aim, contest.inches(play.state), str(contest))
        elif contest.lead < 0:
            self._ask_for_aim(charger, contest)

    def _ask_for_aim(self, charger: Model, contest: Contest) -> None:
        play, far = self.play, contest.inches(self.play.state)
        square = play.state.table.square_at(charger.at)
        who = f"{self._name(charger)} at {square}"
        flights = len(self.account.flights)
        flung = self.step.flung + flights
        step = replace(
            self.step, tries=tuple(self.tries), loser=charger.key, inches=far, flung=flung
        )
        question = f"You may fling {who} up to {inches(far)}. Which way?"
        FLING.ask(play, other(play.state.side), question, step)
        self.account.details.append(f"{contest}: {who} may be flung {inches(far)}.")
        self._tell(
            "shunt",
            self._headline(),
            f"{flights} flung, then a charger loses" if flights else "a charger loses",
            marks=[Spotlight(charger.at)],
            pictured=bool(flights),
        )

    def fling(self, model: Model, aim: FlingAim, far: int, cause: str) -> None:
        play, name = self.play, self._name(model)
        down = landing(play.state, model, aim, far)
        if not down or (down.at == model.at and not down.in_lava):
            left = f"has no room to fly {down.way}" if down else "is left where it stands"
            self.account.details.append(f"{cause}: {name} {left}.")
            return
        self.tries = [key for key in self.tries if key != model.key]
        self.account.flights.append(Flight(play.state.units[model.unit].side, model.piece, down.at))
        flown = f"{cause}: {name} is flung {inches(math.dist(model.at, down.at))} {down.way}"
        if down.in_lava:
            self.account.details.append(f"{flown}, into the lava.")
            self._into_lava(model, name, down)
        else:
            self.account.details.append(f"{flown}{', as far as there is room' * down.stopped}.")
            play.place({model.key: down.at})

    def _into_lava(self, model: Model, name: str, down: Landing) -> None:
        burnt = burn(self.play, model, down.at)
        self.account.details.append(burnt.report)
        marks: list[Mark] = [Burst(down.at, model.radius + 0.5, "splash"), *burnt.fallen]
        headline = f"{name[0].upper()}{name[1:]} falls into the lava"
        self._tell("lava", headline, burnt.outcome, marks=marks, rolls=burnt.rolls)
        if burnt.fallen and model.profile.armour:
            bail_out(self.play, replace(model, place=down.at), exploded=False)

    def _tell_the_rest(self) -> None:
        """The last of the tries, and what the whole shunt has cost."""
        account, rest = self.account, ""
        more, nobody = ("more ", "nobody else") if self.step.flung else ("", "nobody")
        if account.flights:
            rest = f"{len(account.flights)} {more}flung"
        elif account.to_hit:
            rest = f"{count(len(account.to_hit), f'{more}try', f'{more}tries')}, {nobody} moved"
        elif account.details:
            rest = f"{nobody} moved"
        kills, losses = self._deaths()
        if rest or kills + losses > 1:  # else a fall into the lava has said it all
            in_all = f"{toll(kills, losses)} in all" if kills or losses else ""
            self._tell(
                "fling" if account.flights else "shunt",
                self._headline(),
                "; ".join(filter(None, (rest, in_all))),
                pictured=bool(account.flights or account.to_hit),
            )

    def _deaths(self) -> tuple[int, int]:
        state, had = self.play.state, self.step.had
        if not had:  # a shunt that was saved without the count
            return 0, 0
        return had[0] - state.models_left(other(state.side)), had[1] - state.models_left(state.side)

    def _tell(
        self,
        kind: Kind,
        headline: str,
        outcome: str,
        *,
        marks: Sequence[Mark] = (),
        rolls: Sequence[Roll] = (),
        pictured: bool = True,
    ) -> None:
        account, self.account = self.account, Account()
        self.step = replace(self.step, flung=self.step.flung + len(account.flights))
        self.play.tell(
            kind,
            headline,
            outcome,
            rolls=[*account.rolls(self.play.state.side), *rolls],
            marks=[Aim(self.step.unit, self.step.target), *account.flights, *marks],
            details=account.details,
            pictured=pictured,
        )

    def _headline(self) -> str:
        units = self.play.state.units
        return f"{units[self.step.unit].title} shunts {units[self.step.target].title}"

    def _name(self, model: Model) -> str:
        unit = self.play.state.units[model.unit]
        return unit.title if unit.size == 1 else f"one of {unit.title}"


def _flings(state: State) -> Iterator[Option]:
    step, loser = flung_charger(state)
    aims = [FlingAim("lava"), *map(FlingAim, BEARINGS), FlingAim("none")]
    for aim in aims:
        down = landing(state, loser, aim, step.inches)
        if not down:
            yield Option(Fling(aim), "Leave it be", "It keeps its other tries")
            continue
        ground = f"{inches(math.dist(loser.at, down.at))} to {state.table.square_at(down.at)}"
        label = "Toward the lava" if aim.way == "lava" else aim.way.title()
        note = "Into the lava" if down.in_lava else ground
        yield Option(Fling(aim), label, note, usual=aim.way == "lava")


def _read_shunt(words: Words) -> Shunt:
    return Shunt(words.unit(), words.target(), read_aim(words) if words.next else None)


def _aims(_: State, order: Shunt) -> Iterator[Adjustment]:
    aims = [
        (None, "toward the lava"),
        *((FlingAim(way), way) for way in BEARINGS),
        (FlingAim("none"), "do not fling"),
    ]
    yield Adjustment("Aim", [(replace(order, aim=aim), label) for aim, label in aims])


SHUNT = OrderRule(
    Shunt,
    shunt,
    [Verb("shunt 3 12 or shunt 3 12 west 3", _read_shunt)],
    adjustments=_aims,
    hint="A shunt can fling them into the lava, but a loser can be flung too.",
)
AIM = Verb("fling lava or fling west 3", lambda words: Fling(read_aim(words)))
FLING = Decision(
    name="fling",
    waiting="to aim a fling",
    status="{} aims a fling",
    answers=(OrderRule(Fling, answer_fling, [AIM]),),
    options=_flings,
    standing=StandingOrder(
        key="fling",
        title="When they lose a shunt",
        about="Where a charger goes when it loses a shunt",
        choices={"lava": "fling toward the lava", "none": "do not fling", "ask": "ask me"}
        | {way: f"fling {way}" for way in BEARINGS},
        answer=lambda _, way: Fling(FlingAim(cast(Direction, way))),
        quick="lava",
        default="lava",
    ),
    hint="You won the shunt, so you say where their model flies.",
)
