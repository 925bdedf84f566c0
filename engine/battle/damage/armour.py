"""Penetrating armour, and the damage table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal

from msgspec.structs import replace

from engine.battle.attack_profile import AttackProfile
from engine.battle.damage.hits import Hit, Quarter
from engine.battle.losses import Cause
from engine.core.dice import chance_of, lined_up, plain
from engine.core.geometry import Point, within
from engine.core.odds import Chances, gathered
from engine.core.play import Play
from engine.core.prose import count
from engine.core.scene import Die, Fallen, Roll
from engine.core.sides import Side, other

Damage = Literal["shaken", "stunned", "weapon destroyed", "immobile", "wrecked", "explodes"]
WRECKING: tuple[Damage, ...] = ("explodes", "wrecked")  # the worse first
FACES = range(1, 7)


@cache
def dice_totals(dice: int) -> Chances:
    """The chance of each total on so many dice."""
    return gathered((sum(faces), 1 / 6**dice) for faces in product(FACES, repeat=dice))


def quarter_toward(source: Point, centre: Point, facing: float) -> Quarter:
    """The line between two quarters belongs to the one nearer the front."""
    off_the_nose = abs((centre.bearing_to(source) - facing + 180) % 360 - 180)
    return "front" if within(off_the_nose, 45) else "side" if within(off_the_nose, 135) else "rear"


def damage_bonus(attack: AttackProfile, *, glanced: bool) -> int:
    return (-2 if glanced else 0) + (1 if attack.ap == 1 else 0)


def damage_for(total: int, *, immobile: bool, armed: bool) -> Damage:
    if total <= 2:
        return "stunned" if total == 2 else "shaken"
    if total >= 5:
        return "wrecked" if total == 5 else "explodes"
    if armed and (total == 3 or immobile):
        return "weapon destroyed"
    return "wrecked" if immobile else "immobile"


class Armoured(ABC):
    """A vehicle or the blockade, under attack."""

    def __init__(self, title: str, side: Side, cover: int | None = None) -> None:
        self.title, self.side, self.cover = title, side, cover
        self.fallen: list[Fallen] = []
        self.wounds_lost = 0  # as a fight counts them
        self.struck = 0
        self.damage: list[Damage] = []

    @abstractmethod
    def armour(self, hit: Hit) -> tuple[str, int]:
        """The name and the value of the armour that a hit meets."""

    @abstractmethod
    def suffer(self, play: Play, total: int, cause: Cause) -> Damage:
        """Take one result of the damage table."""

    def in_words(self, damage: Damage) -> str:
        return damage

    def take(
        self, play: Play, label: str, attack: AttackProfile, hits: Sequence[Hit], cause: Cause
    ) -> list[Roll]:
        self.struck += len(hits)
        thrown = [(hit, play.dice(attack.dice_to_penetrate(close=hit.close))) for hit in hits]
        margins = [sum(faces) + attack.s - self.armour(hit)[1] for hit, faces in thrown]
        through = [margin for margin in margins if margin >= 0]
        rolls = self._penetration_rolls(label, attack, thrown)
        if through and (cover := attack.cover_save(self.cover)):
            saves = play.dice(len(through))
            rolls.append(lined_up(f"{label}: cover saves", self.side, saves, cover, verb="saved"))
            through = [margin for margin, save in zip(through, saves, strict=True) if save < cover]
        results: dict[bool, list[Die]] = {}
        for glanced in (margin == 0 for margin in through):
            face = play.die()
            damage = self.suffer(play, face + damage_bonus(attack, glanced=glanced), cause)
            self.damage.append(damage)
            results.setdefault(glanced, []).append(Die(face, result=self.in_words(damage)))
        return rolls + [
            Roll(
                f"{label}: {'glancing ' * glanced}damage",
                other(self.side),
                tuple(rolled),
                bonus=damage_bonus(attack, glanced=glanced),
                outcome=", ".join(die.result for die in rolled),
            )
            for glanced, rolled in results.items()
        ]

    def _penetration_rolls(
        self, label: str, attack: AttackProfile, thrown: Sequence[tuple[Hit, list[int]]]
    ) -> list[Roll]:
        side, rolls = other(self.side), []
        single: dict[tuple[str, int], list[int]] = {}
        for hit, faces in thrown:
            name, armour = self.armour(hit)
            if len(faces) > 1:
                total = sum(faces) + attack.s
                verb = "fails" if total < armour else "penetrates" if total > armour else "glances"
                outcome = f"{sum(faces)} + {attack.s} = {total}, {verb}"
                rolls.append(plain(f"{label}: {name} {armour}", side, faces, outcome=outcome))
            else:
                single.setdefault((name, armour), []).extend(faces)
        for (name, armour), faces in single.items():
            roll = lined_up(f"{label}: {name}", side, faces, armour, bonus=attack.s)
            glances = faces.count(armour - attack.s)
            through = [
                count(number, f"{verb}s", verb)
                for number, verb in ((roll.passes - glances, "penetrate"), (glances, "glance"))
                if number
            ]
            rolls.append(replace(roll, outcome=", ".join(through) or "none gets through"))
        return rolls

    def damage_chances(self, attack: AttackProfile, hit: Hit) -> dict[int, float]:
        """The chance of each total on the damage table. What is missing does not get through."""
        chances: dict[int, float] = {}
        cover = attack.cover_save(self.cover)
        unsaved = 1 - chance_of(cover) if cover else 1
        for rolled, chance in enumerate(dice_totals(attack.dice_to_penetrate(close=hit.close))):
            margin = rolled + attack.s - self.armour(hit)[1]
            for face in FACES if chance and margin >= 0 else ():
                total = face + damage_bonus(attack, glanced=margin == 0)
                chances[total] = chances.get(total, 0) + chance * unsaved / 6
        return chances

    def worth(self, attack: AttackProfile, hit: Hit) -> float:
        """The harm that such a hit does on average, for choosing the best weapon."""
        return sum(max(total, 1) * p for total, p in self.damage_chances(attack, hit).items())

    def outcome(self) -> str:
        for worst in WRECKING:
            if worst in self.damage:
                return worst
        return ", ".join(dict.fromkeys(self.damage)) or "unharmed"
