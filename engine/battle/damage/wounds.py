"""Rolling to wound, saving, and killing outright."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from engine.battle.attack_profile import AttackProfile
from engine.battle.damage.hits import Face, Hit, Thrown, by_needs, rolls_of, throw_all, with_stealth
from engine.battle.losses import Cause, lose
from engine.battle.party import Party, most_common
from engine.core.dice import chance_of
from engine.core.measuring import casualty_order
from engine.core.odds import Chances, binomial, gathered, mean
from engine.core.play import Play
from engine.core.profiles import Profile
from engine.core.prose import count, listed, wounded
from engine.core.scene import Fallen, Roll
from engine.core.sides import other
from engine.core.special_rules import ETERNAL, FEEL_NO_PAIN, HEALER, STEALTH
from engine.core.state import State
from engine.core.units import Model
from engine.core.weapon_rules import (
    BREACHING,
    BRUTAL,
    IGNORES_COVER,
    INSTANT,
    NEVER,
    POISON,
    RENDING,
    weapon_rules,
)


class Exposure(NamedTuple):
    """All that decides what one wound of some weapon costs some model."""

    saves: tuple[int, int]  # against an ordinary wound, and one that pierces
    shrug: int
    tries: int  # at saving
    each_costs: int  # in wounds, for a try that fails
    most: int


@lru_cache(maxsize=4096)
def loss_chances(exposure: Exposure, wounding: tuple[float, float]) -> Chances:
    """How many wounds a hit takes, given its `Troops.wound_chances`."""
    saves, shrug, tries, each_costs, most = exposure
    cases, felt = [(0, 1 - sum(wounding))], 1 - chance_of(shrug)
    for save, chance in zip(saves, wounding, strict=True):
        failures = binomial(tries, (1 - chance_of(save)) * felt) if chance else ()
        cases += [(min(n * each_costs, most), chance * p) for n, p in enumerate(failures)]
    return gathered(cases)


class Troops:
    """A unit without armour, under attack."""

    def __init__(
        self,
        state: State,
        party: Party,
        attackers: Sequence[Model],
        cover: int | None,
        *,
        shot: bool = False,
    ) -> None:
        self.title, self.side, self.cover = party.title, party.side, cover
        self.order = casualty_order(state, party.models, attackers)
        self.toughness = most_common(model.profile.t for model in party.models)
        self.fallen: list[Fallen] = []
        self.wounds_lost = 0  # as a fight counts them
        self.pinned = False  # it has lost a wound to a weapon that pins
        self._number, self._shot = party.id, shot
        self._healing = min(model.profile.number_of(HEALER) or NEVER for model in party.models)
        self._characters = party.members[1:]
        self._alone = len(party.members) == party.unit.size == 1

    @property
    def destroyed(self) -> bool:
        return not self.order

    def only(self, models: Iterable[Model]) -> "Troops":
        """Some of them, as the only ones who can be wounded."""
        some, keys = copy(self), {model.key for model in models}
        some.order, some.fallen = [model for model in self.order if model.key in keys], []
        return some

    def take(
        self, play: Play, label: str, attack: AttackProfile, hits: Sequence[Hit], cause: Cause
    ) -> list[Roll]:
        to_wound = attack.to_wound(self.toughness)
        if to_wound.needs == NEVER:
            return []
        thrown = throw_all(play, [(to_wound, len(hits))])
        wounds = [each for each in thrown if each.passes]
        wounds.sort(key=lambda wound: wound.face < attack.rends_on)
        saves = self.save(play, label, attack, wounds, cause)
        return [*rolls_of("wound", label, other(self.side), thrown), *saves]

    def save(
        self, play: Play, label: str, attack: AttackProfile, wounds: Sequence[Thrown], cause: Cause
    ) -> list[Roll]:
        """Take wounds one at a time, and note on each the special rule that decided it."""
        rolled: dict[str, list[Face]] = {"saves": [], "cover saves": [], FEEL_NO_PAIN.word: []}
        for wound in wounds:
            if not self.order:
                break
            first, pierces = self.order[0], wound.face >= attack.pierces_on
            wound.word = self._decided_by(attack, wound.face, first.profile) or wound.word
            for nth in range(attack.saves):
                if not self.order or self.order[0].key != first.key:
                    break
                if not self._averts(play, attack, pierces, rolled):
                    wound.word = self._felled_by(attack, nth) or wound.word
                    self._suffer(play, attack, cause)
        return [
            roll
            for title, faces in rolled.items()
            for roll in by_needs(f"{label}: {title}", self.side, faces, "saved")
        ]

    def _cover_of(self, profile: Profile) -> int | None:
        return with_stealth(self.cover, profile) if self._shot else self.cover

    def _to_shrug(self, attack: AttackProfile, profile: Profile) -> int:
        if attack.kills_outright(profile):
            return NEVER
        return min(profile.number_of(FEEL_NO_PAIN) or NEVER, self._healing)

    def _averts(
        self, play: Play, attack: AttackProfile, pierces: bool, rolled: dict[str, list[Face]]
    ) -> bool:
        """Roll the next casualty's best save, and then to feel no pain."""
        profile = self.order[0].profile
        save = attack.to_save(profile, self._cover_of(profile), pierces=pierces)
        if save != NEVER:
            face = play.die()
            by_stealth = save <= face < attack.to_save(profile, self.cover, pierces=pierces)
            covered = save < attack.to_save(profile, pierces=pierces)
            rolled["cover saves" if covered else "saves"].append(
                Face(face, save, STEALTH.word * by_stealth)
            )
            if face >= save:
                return True
        if (shrug := self._to_shrug(attack, profile)) == NEVER:
            return False
        rolled[FEEL_NO_PAIN.word].append(Face(face := play.die(), shrug))
        return face >= shrug

    def _decided_by(self, attack: AttackProfile, face: int, profile: Profile) -> str:
        """The rule that let this roll wound, or that took a save away."""
        if not attack.traits:
            return ""
        cover = self._cover_of(profile)
        save = attack.to_save(profile, cover, pierces=face >= attack.pierces_on)
        stripped, too_low = (
            save > attack.to_save(profile, cover),
            face < attack.by_strength(self.toughness),
        )
        if face >= attack.rends_on and (stripped or too_low):
            return RENDING.word
        if stripped or too_low:
            return (BREACHING if stripped else POISON).word
        exposed = IGNORES_COVER in weapon_rules(attack.traits) and (cover or NEVER) < save
        return IGNORES_COVER.word * exposed

    def _felled_by(self, attack: AttackProfile, nth_save: int) -> str:
        """The rule that changes what a failed save costs the next casualty."""
        model = self.order[0]
        if attack.overwhelms(model.profile) and model.wounds > 1:
            if not attack.kills_outright(model.profile):
                return ETERNAL.word
            if attack.s < 2 * model.profile.t:
                return INSTANT.word
        return BRUTAL.word * (nth_save > 0)

    def _suffer(self, play: Play, attack: AttackProfile, cause: Cause) -> None:
        model = self.order[0]
        lost = model.wounds if attack.kills_outright(model.profile) else 1
        self.wounds_lost += lost
        self.pinned |= attack.pins
        if lost == model.wounds:
            self.fallen += lose(play, [self.order.pop(0)], cause)
        else:
            self.order[0] = replace(model, wounds=model.wounds - lost)
            play.alter(self.order[0])

    def wound_chances(self, attack: AttackProfile) -> tuple[float, float]:
        """That a hit wounds in the ordinary way, and that it wounds through any armour save."""
        to_wound = attack.to_wound(self.toughness)
        piercing = to_wound.chance_from(attack.pierces_on)
        return max(to_wound.chance - piercing, 0), piercing

    def exposure(self, attack: AttackProfile, profile: Profile, left: int) -> Exposure:
        """That of a model with so many wounds left."""
        cover, outright = self._cover_of(profile), attack.kills_outright(profile)
        return Exposure(
            (attack.to_save(profile, cover), attack.to_save(profile, cover, pierces=True)),
            self._to_shrug(attack, profile),
            tries=attack.saves,
            each_costs=left if outright else 1,
            most=left if outright else min(left, attack.saves),
        )

    def worth(self, attack: AttackProfile, hit: Hit) -> float:
        """The harm that such a hit does on average, for choosing the best weapon."""
        exposure = self.exposure(attack, self.order[0].profile, self.order[0].wounds)
        return mean(loss_chances(exposure, self.wound_chances(attack)))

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
            return f"{self.title} has {hurt}{' left' * alone}."
        hurt = f", {'with ' * alone}{hurt}" if hurt else ""
        left = {model.unit for model in self.order}
        characters = listed(each.title for each in self._characters if each.id in left)
        counting = f" (counting {characters})" if characters else ""
        return f"#{self._number} is down to {len(self.order)}{counting}{hurt}."
