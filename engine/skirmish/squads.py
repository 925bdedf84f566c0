"""The four squads, and what a squad carries from one order to the next."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from engine.core.army import Army, UnitEntry
from engine.core.parts import Status
from engine.core.play import Play
from engine.core.profiles import SquadType
from engine.core.prose import count, inches, listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.scenario import Scenario
from engine.core.scene import Fallen, Sign
from engine.core.sides import Side
from engine.core.special_rules import SCORING, SURE_FOOTED
from engine.core.units import Model, Unit
from engine.core.victory import victory_of

SQUADS = {
    "ranged": SquadType(
        name="Ranged", minifigs=6, use=3, range=6, move=4, armour=4, figure="ranged"
    ),
    "melee": SquadType(name="Melee", minifigs=6, use=3, move=5, armour=5, figure="melee"),
    "cavalry": SquadType(
        name="Cavalry", minifigs=3, use=4, damage=2, move=10, armour=6, base=1.5, figure="cavalry"
    ),
    "tank": SquadType(
        name="Tank", minifigs=6, use=4, damage=2, move=4, armour=6, figure="armoured"
    ),
}
SPELLINGS = {"calvary": "cavalry"}


class SquadStatus(Struct, Status, frozen=True, tag="SquadStatus", omit_defaults=True):
    moved: bool = False
    attacked: bool = False
    moved_last_turn: bool = False
    stumbled: bool = False  # in this turn, so that it is `down` in its next
    down: bool = False
    disarmed: tuple[int, ...] = ()

    def conditions(self) -> tuple[str, ...]:
        said = {
            "moved": self.moved,
            "attacked": self.attacked,
            "stumbled": self.stumbled or self.down,
            f"{len(self.disarmed)} disarmed": bool(self.disarmed),
        }
        return tuple(word for word, holds in said.items() if holds)

    def sign(self, model: int) -> Sign:
        if model in self.disarmed:
            return "disarmed"
        return "stumbled" if self.stumbled or self.down else ""

    def has_moved(self) -> bool:
        return self.moved

    def rested(self) -> "SquadStatus":
        """As its side's turn ends."""
        return SquadStatus(moved_last_turn=self.moved, down=self.stumbled, disarmed=self.disarmed)


def status(squad: Unit) -> SquadStatus:
    assert isinstance(squad.status, SquadStatus)
    return squad.status


def set_status(play: Play, squad: int, **changes: Any) -> Unit:
    return play.change(squad, status=replace(status(play.state.units[squad]), **changes))


def remove(play: Play, casualties: Sequence[Model]) -> list[Fallen]:
    """Take minifigs away. The dead no longer count among a squad's disarmed."""
    for minifig in casualties:
        disarmed = status(play.state.units[minifig.unit]).disarmed
        set_status(play, minifig.unit, disarmed=tuple(n for n in disarmed if n != minifig.number))
    return play.remove(casualties)


def squad_type(squad: Unit) -> SquadType:
    assert squad.squad is not None
    return squad.squad


def type_named(scenario: Scenario, written: str) -> SquadType:
    types = SQUADS | scenario.squad_types
    name = written.strip().lower()
    if found := types.get(name) or types.get(SPELLINGS.get(name, "")):
        return found
    hint = did_you_mean(name, types) or f" The types are {listed(types)}."
    hint += " An army or a scenario can have its own, in a [squad.WORD] table."
    raise BadSetup(f"There is no squad type “{written}”.{hint}")


def homemade(army: Army) -> list[SquadType]:
    """The type of each squad that is of the army's own making, however its word is spelt."""
    words = (entry.type or "" for entry in army.unit)
    found = (army.squad.get(word) or army.squad.get(SPELLINGS.get(word, "")) for word in words)
    return [squad for squad in found if squad]


def muster(scenario: Scenario, entry: UnitEntry, number: int, side: Side) -> Unit:
    if entry.type is None or entry.model or entry.joins or entry.rides:
        raise BadSetup(
            f'Unit {number} is a skirmish squad, so it has a type, such as type = "melee", '
            "and no models, characters or transport."
        )
    squad = type_named(scenario, entry.type)
    if scenario.units and entry.has(SURE_FOOTED):  # a scenario may say so, but not a player
        squad = replace(squad, sure_footed=True)
    minifig = squad.profile
    return Unit(
        id=number,
        side=side,
        name=entry.name or squad.name,
        models=tuple(Model(number, n + 1, minifig) for n in range(squad.minifigs)),
        size=squad.minifigs,
        status=SquadStatus(),
        traits=(SCORING.word,) if victory_of(scenario).uses_scoring else (),
        squad=squad,
    )


def describe(squad: Unit) -> list[str]:
    its = squad_type(squad)
    reach = f"Range {inches(its.range)}" if its.range else "close combat"
    damage = f"1d6+{its.damage}" if its.damage else "1d6"
    move = f"Move {inches(its.move)}"
    return [
        f"{its.name} squad, {len(squad.models)} of {count(squad.size, 'minifig')}",
        f"Use {its.use} · {reach} · Damage {damage} · {move} · Armour {its.armour}",
        *(["Adds 1 to its use dice when it has stood still."] if its.range else []),
        *(["Sure-footed: difficult ground does not slow it."] if its.sure_footed else []),
    ]
