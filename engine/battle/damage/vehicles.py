"""What damage does to tanks and walkers."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import get_args

from msgspec.structs import replace

from engine.battle.attack_profile import strongest
from engine.battle.damage.armour import WRECKING, Armoured, Damage, damage_for, quarter_toward
from engine.battle.damage.hits import Hit, Quarter, with_stealth
from engine.battle.losses import Cause, lose
from engine.battle.party import Party
from engine.battle.status import SHAKEN, STEADY, STUNNED, Hull, mark, status_of
from engine.core.measuring import casualty_order
from engine.core.play import Play
from engine.core.prose import listed
from engine.core.special_rules import HULL
from engine.core.state import State
from engine.core.units import Model


class Vehicles(Armoured):
    """A unit of tanks or walkers under attack. One takes all the damage until it is lost."""

    def __init__(
        self,
        state: State,
        party: Party,
        attackers: Sequence[Model],
        cover: int | None,
        *,
        shot: bool = False,
    ) -> None:
        super().__init__(party.title, party.side, cover)
        self.party = party
        self.order = casualty_order(state, party.models, attackers)
        self.wrecks: list[tuple[Model, bool]] = []  # and whether each exploded
        self._weapons_lost: list[str] = []
        self._worn_out = False  # the latest result was a wreck only by `hull`
        if shot:
            self.cover = with_stealth(cover, self.order[0].profile)

    @property
    def destroyed(self) -> bool:
        return not self.order

    def armour(self, hit: Hit) -> tuple[str, int]:
        model = min(self.party.models, key=lambda each: math.dist(each.at, hit.source))
        quarter = hit.quarter or quarter_toward(hit.source, model.at, self.party.unit.facing)
        assert model.profile.armour
        return f"{quarter} armour", model.profile.armour[get_args(Quarter).index(quarter)]

    def suffer(self, play: Play, total: int, cause: Cause) -> Damage:
        self.wounds_lost += not self.party.tank
        self._worn_out = False
        if not self.order:
            wreck, exploded = self.wrecks.pop()
            damage = damage_for(total, immobile=True, armed=False)
            self.wrecks.append((wreck, exploded or damage == "explodes"))
            return damage
        model = self.order[0]
        hulls = status_of(play.state.units[model.unit]).hulls
        hull = hulls.get(model.number, Hull())
        damage = damage_for(total, immobile=hull.immobile, armed=bool(model.profile.weapons))
        if bears := model.profile.number_of(HULL):
            hull = replace(hull, hits=hull.hits + 1)
            if hull.hits >= bears and damage not in WRECKING:
                damage, self._worn_out = "wrecked", True
        match damage:
            case "wrecked" | "explodes":
                self.wrecks.append((self.order.pop(0), damage == "explodes"))
                self._weapons_lost = []
                self.fallen += lose(play, [model], cause)
                return damage
            case "shaken" | "stunned":
                shock = SHAKEN if damage == "shaken" else STUNNED
                hull = replace(hull, next_shock=max(hull.next_shock, shock))
            case "immobile":
                hull = replace(hull, immobile=True)
            case "weapon destroyed":
                self._destroy_weapon(play, model)
                hull = replace(hull, weapons_lost=hull.weapons_lost + 1)
        mark(play, model.unit, hulls=hulls | {model.number: hull})
        return damage

    def in_words(self, damage: Damage) -> str:
        return f"{damage} ({HULL.word})" if self._worn_out else damage

    def _destroy_weapon(self, play: Play, model: Model) -> None:
        weapons = list(model.profile.weapons)
        weapons.remove(lost := strongest(model.profile))
        weapons = [each for each in weapons if not lost.group or each.group != lost.group]
        self._weapons_lost.append(lost.group or lost.name)
        self.order[0] = replace(model, profile=replace(model.profile, weapons=tuple(weapons)))
        play.alter(self.order[0])

    def outcome(self) -> str:
        if self.wrecks and len(self.party.models) > 1:
            return f"{len(self.wrecks)} of {len(self.party.models)} wrecked"
        return super().outcome()

    def report(self) -> str:
        had, harms = len(self.party.models), self._harms() if self.order else ""
        if not self.wrecks:
            return harms and f"{'One of ' * (had > 1)}{self.title} {harms}."
        if had == 1:
            return f"{self.title} {'explodes' if 'explodes' in self.damage else 'is wrecked'}."
        lost = f"{self.title} loses {len(self.wrecks)} of its {had} vehicles."
        return f"{lost} Another {harms}." if harms else lost

    def _harms(self) -> str:
        """What has befallen the vehicle that is now first in the casualty order."""
        damage = list(takewhile(lambda each: each not in WRECKING, reversed(self.damage)))
        harms = [f"loses its {listed(self._weapons_lost)}"] if self._weapons_lost else []
        harms += ["is immobile"] * ("immobile" in damage)
        if "stunned" in damage:
            harms.append("cannot move or shoot in its next turn")
        elif "shaken" in damage:
            harms.append("cannot shoot in its next turn")
        return listed(harms)


def take_up_turn(play: Play) -> None:
    """The shocks that were waiting for this side's next turn now hold."""
    for unit in play.state.living(play.state.side):
        status = status_of(unit)
        if status.hulls or status.drove:
            hulls = {
                number: replace(hull, shock=hull.next_shock, next_shock=STEADY)
                for number, hull in status.hulls.items()
            }
            mark(play, unit.id, hulls=hulls, drove=0)
