"""Units that a shunt has split: fighting on, or regrouping."""

from collections.abc import Iterator, Sequence
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from engine.battle.field import Field
from engine.battle.losses import lose, part_ways
from engine.battle.party import KEEP_OFF, Party, party_of
from engine.battle.status import mark, record
from engine.core.declarations import Decision, OrderRule
from engine.core.geometry import within
from engine.core.measuring import LINK, groups, least_gap, together
from engine.core.options import Option
from engine.core.orders import Answer, SetStanding
from engine.core.parts import Part
from engine.core.play import Play
from engine.core.prose import count, inches
from engine.core.scene import Aim, Spotlight
from engine.core.special_rules import CHARACTER
from engine.core.standing import StandingOrder
from engine.core.state import State
from engine.core.units import Model, ModelKey, Unit
from engine.core.words import Verb
from engine.movement.forced_moves import plan_regroup
from engine.movement.plan import trail

SplitChoice = Literal["regroup", "fight"]


class Split(Answer, frozen=True, tag="Split"):
    choice: SplitChoice

    def as_standing(self) -> list[SetStanding]:
        return [SetStanding("split", self.choice)]


class Splits(Part, Struct, frozen=True, tag="Splits"):
    """What must be looked at when all of a shunt's tries are settled."""

    whole: tuple[int, ...]  # the units that were together before them, the target first
    units: tuple[int, ...]  # both units, and their characters
    strays: tuple[ModelKey, ...] = ()  # of the unit whose owner must decide

    def at_stake(self) -> tuple[ModelKey, ...]:
        return self.strays


def splits_to_watch(chargers: Party, target: Party) -> Splits:
    """Characters are left out of the count."""
    hosts = (target.unit, chargers.unit)
    return Splits(
        tuple(u.id for u in hosts if not u.has(CHARACTER) and together(u.models)),
        tuple(member.id for member in (*target.members, *chargers.members)),
    )


def main_group(unit: Unit, enemies: Sequence[Model]) -> list[Model]:
    """The largest; of two equal groups, the one nearer to the enemy."""
    return max(
        groups(unit.models),
        key=lambda group: (len(group), -round(least_gap(group, enemies), 6) if enemies else 0),
    )


def strays_of(state: State, splits: Splits) -> tuple[Unit, list[Model]]:
    """The unit whose owner must decide, and its models outside the largest group."""
    unit = state.units[splits.whole[0]]
    others = (state.units[number] for number in splits.units)
    main = main_group(unit, [m for each in others if each.side != unit.side for m in each.models])
    return unit, [model for model in unit.models if model not in main]


def pending_splits(state: State) -> Splits:
    assert state.pending
    assert isinstance(state.pending.step, Splits)
    return state.pending.step


def settle_splits(play: Play, splits: Splits) -> None:
    split = tuple(n for n in splits.whole if not together(play.state.units[n].models))
    if not split:
        _part_with_characters(play, splits)
        return
    splits = replace(splits, whole=split)
    unit, strays = strays_of(play.state, splits)
    cut_off = count(len(strays), "model")
    question = f"{unit.title} is split, with {cut_off} cut off. Regroup, or fight on?"
    SPLIT.ask(play, unit.side, question, replace(splits, strays=tuple(m.key for m in strays)))
    marks = [Spotlight(stray.at) for stray in strays]
    play.tell(
        "split",
        f"{unit.title} is split",
        f"{cut_off} cut off",
        marks=[Aim(unit.id), *marks],
        pictured=False,
    )


def answer_split(play: Play, order: Split) -> None:
    splits = pending_splits(play.state)
    unit, strays = strays_of(play.state, splits)
    play.update(pending=None)
    if order.choice == "fight":
        mark(play, unit.id, regrouping=False)
        fallen = lose(play, strays, "shunt")
        outcome = count(len(strays), "stray dies", "strays die")
        play.tell("split", f"{unit.title} fights on", outcome, marks=[Aim(unit.id), *fallen])
    else:
        mark(play, unit.id, regrouping=True)
        play.tell(
            "split",
            f"{unit.title} will regroup",
            marks=[Aim(unit.id)],
            details=["It cannot shoot, charge or shunt until it is together."],
            pictured=False,
        )
    settle_splits(play, replace(splits, whole=splits.whole[1:]))


def _part_with_characters(play: Play, splits: Splits) -> None:
    for character in (play.state.units[number] for number in splits.units):
        if character.models and character.joined is not None:
            host = play.state.units[character.joined]
            if not within(least_gap(character.models, host.models), LINK):
                part_ways(play, character.id)
                play.tell(
                    "join",
                    f"{character.title} is parted from {host.title}",
                    "now a unit of its own",
                    marks=[Aim(character.id)],
                    pictured=False,
                )


def note_regrouped(play: Play) -> None:
    """A unit stops regrouping once it is together, however that came about."""
    for party in Field(play.state).parties.values():
        if party.status.regrouping and (not party.unit.on_table or together(party.unit.models)):
            mark(play, party.id, regrouping=False)


def regroup(play: Play) -> None:
    """Strays move toward the largest group by themselves, even while their unit is locked."""
    for unit in play.state.on_table(play.state.side):
        party = party_of(play.state, unit.id)
        if party.id != unit.id or not party.status.regrouping or party.status.fleeing:
            continue
        enemies = [
            m for each in play.state.on_table() if each.side != unit.side for m in each.models
        ]
        main = main_group(unit, enemies)
        strays = [model for model in unit.models if model not in main]
        gait = party.gait(0 if party.halted or party.status.pinned else party.move, KEEP_OFF)
        plan = plan_regroup(play.state, strays, main, gait)
        play.place(plan.ends)
        whole = together(play.state.units[unit.id].models)
        record(play, unit.id, moved=True)
        mark(play, unit.id, regrouping=not whole)
        play.tell(
            "move",
            f"{unit.title} regroups",
            "together again" if whole else "still split",
            marks=[trail(unit.id, strays, plan)],
            details=[f"Its strays move up to {inches(plan.inches)}, and that is the unit's move."],
        )


def _splits(state: State) -> Iterator[Option]:
    _, strays = strays_of(state, pending_splits(state))
    waits = "No shooting, charging or shunting until it is together"
    yield Option(Split("regroup"), "Regroup", waits, usual=True)
    yield Option(Split("fight"), "Fight on", count(len(strays), "stray dies", "strays die"))


CHOICES = [Verb("regroup", lambda _: Split("regroup")), Verb("fight", lambda _: Split("fight"))]
SPLIT = Decision(
    name="split",
    waiting="to regroup or fight on",
    status="{}: fight or regroup?",
    answers=(OrderRule(Split, answer_split, CHOICES),),
    options=_splits,
    standing=StandingOrder(
        key="split",
        title="When split by a shunt",
        about="What a unit does when a shunt splits it",
        choices={"ask": "ask me", "regroup": "regroup", "fight": "fight on"},
        answer=lambda _, choice: Split(cast(SplitChoice, choice)),
        quick="regroup",
    ),
    hint="A unit that regroups spends its moves on that, until it is together.",
)
