"""What lava does to a model that is flung into it."""

from typing import NamedTuple

from msgspec.structs import replace

from engine.battle.losses import alter, lose
from engine.core.dice import lined_up
from engine.core.geometry import Point
from engine.core.play import Play
from engine.core.prose import count
from engine.core.scene import Fallen, Roll
from engine.core.units import Model
from engine.movement.ground import nearest_free_ground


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
        alter(play, replace(model, wounds=left, place=ground))
        return Burn(f"climbs out with {count(left, 'wound')}", report, rolls, [])
    play.place({model.key: at})
    fallen = lose(play, [model], "shunt")
    return Burn("wrecked" if model.profile.armour else "dies", report, rolls, fallen)
