"""Rolling to wound, saving, and killing outright."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.battle.attack_profile import NEVER, AttackProfile
from engine.battle.damage.hits import Hit, by_needs, roll_to
from engine.battle.losses import Cause, alter, lose
from engine.battle.party import Party, most_common
from engine.core.dice import chance_of
from engine.core.measuring import casualty_order
from engine.core.play import Play
from engine.core.prose import count, listed, wounded
from engine.core.scene import Fallen, Roll
from engine.core.sides import other
from engine.core.state import State
from engine.core.units import Model


class Troops:
    """A unit without armour, under attack."""

    def __init__(
        self, state: State, party: Party, attackers: Sequence[Model], cover: int | None
    ) -> None:
        self.title, self.side, self.cover = party.title, party.side, cover
        self.order = casualty_order(state, party.models, attackers)
        self.toughness = most_common(model.profile.t for model in party.models)
        self.fallen: list[Fallen] = []
        self.wounds_lost = 0  # as a fight counts them
        self._characters = party.members[1:]
        self._alone = len(party.members) == party.unit.size == 1

    @property
    def destroyed(self) -> bool:
        return not self.order

    def take(
        self, play: Play, label: str, attack: AttackProfile, hits: Sequence[Hit], cause: Cause
    ) -> list[Roll]:
        to_wound = attack.to_wound(self.toughness)
        if to_wound.needs == NEVER:
            return []
        wounds, rolls = roll_to(play, "wound", label, other(self.side), [to_wound] * len(hits))
        saves: list[tuple[int, int]] = []
        cover_saves: list[tuple[int, int]] = []
        for _ in range(sum(wounds)):
            if not self.order:
                break
            profile = self.order[0].profile
            save = attack.to_save(profile, self.cover)
            if save != NEVER:
                face = play.die()
                (cover_saves if save < attack.to_save(profile) else saves).append((face, save))
                if face >= save:
                    continue
            self._suffer(play, attack, cause)
        return [
            *rolls,
            *by_needs(f"{label}: saves", self.side, saves, "saved"),
            *by_needs(f"{label}: cover saves", self.side, cover_saves, "saved"),
        ]

    def _suffer(self, play: Play, attack: AttackProfile, cause: Cause) -> None:
        model = self.order[0]
        lost = model.wounds if attack.kills_outright(model.profile) else 1
        self.wounds_lost += lost
        if lost == model.wounds:
            self.fallen += lose(play, [self.order.pop(0)], cause)
        else:
            self.order[0] = replace(model, wounds=model.wounds - lost)
            alter(play, self.order[0])

    def worth(self, attack: AttackProfile, hit: Hit) -> float:
        """The harm that such a hit does on average, for choosing the best weapon."""
        model = self.order[0]
        unsaved = 1 - chance_of(attack.to_save(model.profile, self.cover))
        lost = model.wounds if attack.kills_outright(model.profile) else 1
        return attack.to_wound(self.toughness).chance * unsaved * lost

    def outcome(self) -> str:
        if not self.order:
            return "killed" if self._alone else "wiped out"
        if self.fallen:
            return count(len(self.fallen), "falls", "fall")
        return count(self.wounds_lost, "wound") if self.wounds_lost else "unhurt"

    def report(self) -> str:
        if not self.wounds_lost:
            return ""
        if not self.order:
            return f"{self.title} is {self.outcome()}."
        alone = len(self.order) == 1
        hurt = wounded(((model.wounds, model.profile.w) for model in self.order), alone=alone)
        if not self.fallen:
            now = f"it has {hurt} left" if alone else f"that leaves {hurt}"
            return f"{self.title} loses {count(self.wounds_lost, 'wound')}; {now}."
        hurt = f", {'with ' * alone}{hurt}" if hurt else ""
        left = {model.unit for model in self.order}
        characters = listed(each.title for each in self._characters if each.id in left)
        counting = f" (counting {characters})" if characters else ""
        return (
            f"{self.title} loses {count(len(self.fallen), 'model')} "
            f"and has {len(self.order)} left{counting}{hurt}."
        )
