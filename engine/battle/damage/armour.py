"""Penetrating armour, and the damage table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.battle.attack_profile import FACES, AttackProfile
from engine.battle.damage.hits import Face, Hit, Quarter, by_needs, worded
from engine.battle.losses import Cause
from engine.core.dice import chance_of, lined_up, plain
from engine.core.geometry import Point, within
from engine.core.odds import Chances, gathered
from engine.core.play import Play
from engine.core.prose import count
from engine.core.scene import Die, Fallen, Roll
from engine.core.sides import Side, other
from engine.core.special_rules import STEALTH
from engine.core.weapon_rules import ARMOURBANE, LANCE, MELTA, NEVER, ORDNANCE, RENDING

Damage = Literal["shaken", "stunned", "weapon destroyed", "immobile", "wrecked", "explodes"]
WRECKING: tuple[Damage, ...] = ("explodes", "wrecked")  # the worse first


@cache
def dice_totals(dice: int) -> Chances:
    """The chance of each total on so many dice."""
    return gathered((sum(faces), 1 / 6**dice) for faces in product(FACES, repeat=dice))


class Penetration(NamedTuple):
    """One roll to penetrate, before Strength is added."""

    faces: Sequence[int]
    higher: bool  # only the higher face counts
    halves: Sequence[int] = ()  # the dice that rending adds

    @property
    def counted(self) -> Sequence[int]:
        return [max(self.faces)] if self.higher else self.faces

    @property
    def total(self) -> int:
        return sum(self.counted) + sum((face + 1) // 2 for face in self.halves)

    def rends(self, rends_on: int) -> int:
        return sum(face >= rends_on for face in self.counted)


def _dice_for(attack: AttackProfile, hit: Hit) -> tuple[int, bool]:
    """How many dice it rolls to penetrate, and whether only the higher counts."""
    added = attack.dice_to_penetrate(close=hit.close)
    return (2, True) if attack.higher_of_two and added == 1 else (added, False)


def _penetrate(play: Play, attack: AttackProfile, hit: Hit) -> Penetration:
    dice, higher = _dice_for(attack, hit)
    roll = Penetration(play.dice(dice), higher)
    return roll._replace(halves=play.dice(roll.rends(attack.rends_on)))


@cache
def _penetration_totals(dice: int, higher: bool, rends_on: int) -> Chances:
    rolls = (Penetration(faces, higher) for faces in product(FACES, repeat=dice))
    return gathered(
        (roll._replace(halves=halves).total, 1 / 6 ** (dice + len(halves)))
        for roll in rolls
        for halves in product(FACES, repeat=roll.rends(rends_on))
    )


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
        self.ground_cover = cover  # without stealth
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
        thrown = [(hit, _penetrate(play, attack, hit)) for hit in hits]
        rolls = self._penetration_rolls(label, attack, thrown)
        margins = [self._margin(attack, hit, roll.total) for hit, roll in thrown]
        if again := attack.throw("penetrate", NEVER).again:
            failed = [n for n, margin in enumerate(margins) if margin < 0]
            thrown = [(hits[n], _penetrate(play, attack, hits[n])) for n in failed]
            rolls += self._penetration_rolls(label, attack, thrown, again)
            for n, (hit, roll) in zip(failed, thrown, strict=True):
                margins[n] = self._margin(attack, hit, roll.total)
        through = [margin for margin in margins if margin >= 0]
        if through and (cover := attack.cover_save(self.cover)):
            saves, plainly = play.dice(len(through)), self.ground_cover or NEVER
            faces = (Face(n, cover, STEALTH.word * (cover <= n < plainly)) for n in saves)
            rolls += by_needs(f"{label}: cover saves", self.side, faces, "saved")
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

    def _margin(self, attack: AttackProfile, hit: Hit, rolled: int) -> int:
        return rolled + attack.s - attack.meets(self.armour(hit)[1])

    def _penetration_rolls(
        self,
        label: str,
        attack: AttackProfile,
        thrown: Sequence[tuple[Hit, Penetration]],
        again: str = "",
    ) -> list[Roll]:
        """`again` is the word of the rule by which these are second rolls."""
        side, rolls = other(self.side), []
        single: dict[tuple[str, int], list[int]] = {}
        for hit, dice in thrown:
            name, full = self.armour(hit)
            name += " again" * bool(again)
            if len(dice.faces) + len(dice.halves) == 1:
                single.setdefault((name, full), []).extend(dice.faces)
                continue
            armour, total = attack.meets(full), dice.total + attack.s
            verb = "fails" if total < armour else "penetrates" if total > armour else "glances"
            outcome = f"{dice.total} + {attack.s} = {total}, {verb}"
            heading = f"{label}: {name} {armour}" + f" ({LANCE.word})" * (armour < full)
            second = (
                ORDNANCE if dice.higher else ARMOURBANE if attack.penetration_dice > 1 else MELTA
            )
            words = [again, second.word][: len(dice.faces)] + [RENDING.word] * len(dice.halves)
            roll = plain(heading, side, [*dice.faces, *dice.halves], outcome=outcome)
            rolls.append(worded(roll, words))
        for (name, full), faces in single.items():
            armour = attack.meets(full)
            roll = lined_up(f"{label}: {name}", side, faces, armour, bonus=attack.s)
            glances = faces.count(armour - attack.s)
            through = [
                count(number, f"{verb}s", verb)
                for number, verb in ((roll.passes - glances, "penetrate"), (glances, "glance"))
                if number
            ]
            words = [
                (again or LANCE.word * (armour < full >= die.face + attack.s))
                * (die.verdict == "pass")
                for die in roll.dice
            ]
            roll = replace(roll, outcome=", ".join(through) or "none gets through")
            rolls.append(worded(roll, words))
        return rolls

    def damage_chances(self, attack: AttackProfile, hit: Hit) -> dict[int, float]:
        """The chance of each total on the damage table. What is missing does not get through."""
        chances: dict[int, float] = {}
        cover = attack.cover_save(self.cover)
        unsaved = 1 - chance_of(cover) if cover else 1
        totals = _penetration_totals(*_dice_for(attack, hit), attack.rends_on)
        unaided = self._margin(attack, hit, 0)
        if "penetrate" in attack.rerolls:
            unsaved *= 1 + sum(totals[: max(-unaided, 0)])
        for rolled, chance in enumerate(totals):
            margin = unaided + rolled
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
