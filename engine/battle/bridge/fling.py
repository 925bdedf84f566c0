"""Where a flung model comes down, and what lava does to it."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.battle.losses import lose
from engine.core.dice import lined_up
from engine.core.geometry import BEARINGS, Direction, Point
from engine.core.orders import Phrase
from engine.core.play import Play
from engine.core.prose import count
from engine.core.scene import Fallen, Roll
from engine.core.state import State
from engine.core.units import Model
from engine.core.words import Words
from engine.movement.ground import nearest_free_ground
from engine.movement.straight_lines import Landing, flight


class FlingAim(Phrase, frozen=True, tag="FlingAim"):
    way: Literal["lava", "none"] | Direction = "lava"
    inches: float | None = None


def read_aim(words: Words) -> FlingAim:
    words.maybe(["toward"])
    if words.maybe(["lava"]):
        return FlingAim("lava")
    if words.maybe(["none"]):
        return FlingAim("none")
    if way := words.maybe(BEARINGS):
        return FlingAim(way, words.maybe_inches())
    words.fail("lava, none or a direction", ["lava", "none", *BEARINGS])


def landing(state: State, model: Model, aim: FlingAim, inches: float) -> Landing | None:
    """None for the aim `none`. The aim `lava` tries the nearer side of the bridge first."""
    if aim.way == "none":
        return None
    if aim.way != "lava":
        return flight(
            state, model, aim.way, inches if aim.inches is None else min(inches, aim.inches)
        )
    flights = (flight(state, model, way, inches) for way in _sides(state, model.at))
    if (nearer := next(flights)).in_lava:
        return nearer
    return farther if (farther := next(flights)).in_lava else nearer


def _sides(state: State, at: Point) -> tuple[Direction, Direction]:
    """The sides of the bridge, the nearer first: north if level."""
    bridge = state.table.nearest_bridge(at)
    assert bridge, "a shunt is fought on a bridge"
    if bridge.x1 - bridge.x0 >= bridge.y1 - bridge.y0:
        return ("north", "south") if at.y <= bridge.centre.y else ("south", "north")
    return ("west", "east") if at.x <= bridge.centre.x else ("east", "west")


class Burn(NamedTuple):
    outcome: str
    report: str
    rolls: list[Roll]
    fallen: list[Fallen]


def doom(model: Model) -> str:
    """Why lava kills a model with no die rolled, if it does. An invulnerable save is no help."""
    if model.profile.armour:
        return "Lava wrecks a walker."
    if model.wounds == 1:
        return "A model with one wound left dies."
    return "A model with no armour save dies." if model.profile.save is None else ""


def burn(play: Play, model: Model, at: Point) -> Burn:
    """It loses one wound, and saves for each that remains. A survivor climbs out."""
    rolls, report, left = [], doom(model), 0
    if not report:
        assert model.profile.save
        side, faces = play.state.units[model.unit].side, play.dice(model.wounds - 1)
        rolls.append(lined_up("Lava: saves", side, faces, model.profile.save, verb="saved"))
        left = rolls[0].passes
        report = "It loses one wound, and saves for each that remains."
    if left and (ground := nearest_free_ground(play.state, model, at)):
        play.alter(replace(model, wounds=left, place=ground))
        return Burn(f"climbs out with {count(left, 'wound')}", report, rolls, [])
    play.place({model.key: at})
    fallen = lose(play, [model], "shunt")
    return Burn("wrecked" if model.profile.armour else "dies", report, rolls, fallen)
