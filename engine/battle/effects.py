"""What effects do in a battle, where there are wounds, vehicles, passengers and characters."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from engine.battle.bridge.fling import burn
from engine.battle.bridge.shunt import Shunting
from engine.battle.bridge.split import Splits
from engine.battle.losses import lose, part_ways
from engine.battle.party import party_of
from engine.battle.status import BattleStatus, Hindrance, Hull, mark
from engine.battle.vehicles.wrecks import bail_out
from engine.core.effects import Effect
from engine.core.geometry import Point, within
from engine.core.measuring import LINK, least_gap
from engine.core.play import Play
from engine.core.prose import count
from engine.core.refusals import Illegal
from engine.core.scene import Fallen, Kind
from engine.core.units import Model, Unit
from engine.effects import EffectRules


class BattleEffects(EffectRules):
    model_word = "model"
    disarmed = "cannot shoot in its next turn"
    fresh = BattleStatus()

    def __init__(self, play: Play) -> None:
        super().__init__(play)
        self._wrecks: dict[int, Model] = {}  # the last of each unit, where it stood

    def check(self, effect: Effect) -> None:
        state, number = self.play.state, effect.unit
        unit = state.units.get(number) or state.unit(number)
        if effect.verb in ("wound", "heal") and any(m.profile.armour for m in unit.models):
            raise Illegal(
                f"Unit {number} is a vehicle, and has no wounds. "
                f"“ready {number}” mends it, and “kill {number}” wrecks it."
            )
        if effect.verb == "disarm" and effect.model:
            raise Illegal(f"That is for a whole unit. Say “disarm {number}”.")
        super().check(effect)
        if effect.verb == "revive":
            self._check_can_return(unit, effect.number)

    def tell(self, kind: Kind, headline: str, story: str = "") -> None:
        super().tell(kind, headline, story)
        for wreck in self._wrecks.values():
            if wreck.place:
                bail_out(self.play, wreck, exploded=False)
            elif not self.play.state.units[wreck.unit].models:  # it was not deployed yet
                for rider in self.play.state.living():
                    if rider.inside == wreck.unit:
                        self.play.change(rider.id, inside=None)

    def kill(self, models: Sequence[Model]) -> list[Fallen]:
        self._wrecks |= {model.unit: model for model in models}
        return lose(self.play, models, "other")

    def fall_into_lava(self, model: Model, at: Point) -> None:
        burnt = burn(self.play, model, at)
        self._wrecks[model.unit] = replace(model, place=at)
        self.marks += burnt.fallen
        self.rolls += burnt.rolls
        self.details.append(burnt.report)

    def revive(self, unit: Unit, number: int) -> None:
        """Those who return no longer count toward a test of nerve."""
        super().revive(unit, number)
        party = party_of(self.play.state, unit.id)
        losses = party.status.losses
        other = max(losses.other - number, 0)
        shunt = max(losses.shunt - max(number - losses.other, 0), 0)
        mark(self.play, party.id, losses=replace(losses, other=other, shunt=shunt))

    def stop(self, unit: Unit) -> None:
        self._hinder(unit, "stopped")

    def disarm(self, unit: Unit, models: Sequence[Model]) -> None:
        self._hinder(unit, "disarmed")

    def ready(self, unit: Unit) -> None:
        """A vehicle gets its weapons back, unless the game is too old to have kept them."""
        party, mustered = party_of(self.play.state, unit.id), {m.number: m for m in unit.former}
        hulls = {}
        for model in unit.models:
            if model.number in mustered:
                self.play.alter(replace(model, profile=mustered[model.number].profile))
            elif lost := party.status.hull(model.number).weapons_lost:
                hulls[model.number] = Hull(weapons_lost=lost)
        self.play.change(party.id, status=BattleStatus(hulls=hulls))

    def after_moving(self, unit: Unit) -> None:
        """A character that is left too far from its unit is no longer part of it."""
        host, *characters = self.play.state.party(self.play.state.units[unit.joined or unit.id])
        for character in characters:
            if not within(least_gap(character.models, host.models), LINK):
                part_ways(self.play, character.id)
                self.details.append(f"{character.title} is parted from {host.title}.")

    def in_question(self) -> Collection[int]:
        step = self.play.state.pending and self.play.state.pending.step
        step = step.splits if isinstance(step, Shunting) else step
        return step.units if isinstance(step, Splits) else ()

    def _hinder(self, unit: Unit, how: Hindrance) -> None:
        party = party_of(self.play.state, unit.id)
        mark(self.play, party.id, next_turn=tuple(sorted({*party.status.next_turn, how})))

    def _check_can_return(self, unit: Unit, number: int) -> None:
        state = self.play.state
        if not unit.dead:
            raise Illegal(
                f"Unit {unit.id} fell before Warpost kept the profiles of the dead, so it cannot "
                "return. A moderator can rewind the game."
            )
        if unit.models and unit.inside is not None:
            room = state.units[unit.inside].capacity - len(party_of(state, unit.id).models)
            if number > room:
                raise Illegal(
                    f"Unit {unit.id} is inside unit {unit.inside}, which has room for "
                    f"{count(room, 'more model')}. “disembark {unit.id}” first."
                )
