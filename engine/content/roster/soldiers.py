"""A single model while its wargear is handed out, and what its weapons come to together."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME
from engine.content.roster.grouping import ModelGroup
from engine.content.roster.models import ModelRow
from engine.content.roster.weapons import Arm
from engine.content.text import printable
from engine.core.army import ModelEntry
from engine.core.profiles import MOST_WEAPONS, Weapon
from engine.core.special_rules import GUNS, MONSTER, UnitRule, traits_of
from engine.core.weapon_rules import EXTRA_ATTACK, GRENADE, ONCE, WeaponRule, weapon_rules

BARE_HANDS = Arm(Weapon(name="Blows", kind="melee"), piece="Blows")


@dataclass(eq=False)
class Soldier:
    group: ModelGroup
    found: ModelRow
    entry: ModelEntry
    arms: list[Arm] = field(default_factory=list)
    rules: dict[UnitRule, int] = field(default_factory=dict)
    blows: dict[WeaponRule, int] = field(default_factory=dict)  # whatever it strikes with
    kit: set[str] = field(default_factory=set)  # the names of the rows that it was given

    @property
    def leads(self) -> bool:
        return "character" in self.found.type

    @property
    def has_gun(self) -> bool:
        return any(arm.is_main_gun for arm in self.arms)

    def gain(self, rule: UnitRule, number: int = 0) -> None:
        number = number or rule.usual
        self.rules[rule] = max(self.rules.get(rule, number), number, key=rule.potency)

    def take(self, arm: Arm, copies: int) -> None:
        if arm.weapon.kind == "melee" and self.group.sort == "tank":
            self.group.notes.drop(f"blows with {arm.weapon.name}")
            return
        held = arm.in_hands(self.entry.s or 0)
        wanted = int(held not in self.arms) if arm.has(GRENADE) else copies
        room = MOST_WEAPONS - len(self.arms)
        self.arms += [held] * min(wanted, room)
        if wanted > room:
            self.group.notes.drop(f"{arm.weapon.name} past a model's {MOST_WEAPONS} weapons")

    def armed(self) -> ModelEntry:
        """Its weapons are put in one order, so that models with the same ones are equal."""
        strikes = any(arm.weapon.kind == "melee" and not arm.has(GRENADE) for arm in self.arms)
        if self.blows and not strikes:
            self.take(BARE_HANDS, 1)
        pieces = self._pieces()
        self._count_guns(pieces)
        grips = Counter(grip for arms in pieces.values() for grip in {arm.grip for arm in arms})
        weapons = []
        for name, arms in pieces.items():
            modes = sum(arm.weapon.kind != "melee" for arm in arms)
            for arm in arms:
                weapon, paired = arm.weapon, bool(arm.grip) and grips[arm.grip] > 1
                if weapon.kind == "melee" and not arm.has(GRENADE):
                    weapon = _with(weapon, self.blows | ({EXTRA_ATTACK: 1} if paired else {}))
                elif weapon.kind == "pistol" and paired and not strikes:
                    weapon = _with(weapon, {EXTRA_ATTACK: 1})
                is_mode = weapon.kind != "melee" and modes > 1
                weapons.append(replace(weapon, group=name) if is_mode else weapon)
        melee = dict.fromkeys(weapon for weapon in weapons if weapon.kind == "melee")
        guns = [weapon for weapon in weapons if weapon.kind != "melee"]
        ordered = sorted([*guns, *melee], key=lambda w: (w.kind == "melee", w.group or w.name))
        return replace(self.entry, weapons=tuple(ordered))

    def _pieces(self) -> dict[str, list[Arm]]:
        """Each thing that it carries, with its modes. A second of the same is numbered."""
        pieces: dict[str, list[Arm]] = {}
        seen: Counter[Arm] = Counter()
        for arm in self.arms:
            seen[arm] += 1
            name = printable(arm.piece, LONGEST_NAME - 3) + f" {seen[arm]}" * (seen[arm] > 1)
            pieces.setdefault(name, []).append(arm)
        return pieces

    def _count_guns(self, pieces: Mapping[str, list[Arm]]) -> None:
        """A pair of pistols fires together. Say so if other guns that would at the table do not."""
        lasting = (
            [arm for arm in arms if arm.weapon.kind != "melee" and not arm.has(ONCE)]
            for arms in pieces.values()
        )
        guns = [modes[0] for modes in lasting if modes]
        if self.group.sort == "tank" or len(guns) < 2:
            return
        pistols = sum(not gun.is_main_gun for gun in guns)
        if pistols == len(guns):
            self.gain(GUNS)
        at_once = self.rules.get(GUNS, 1)
        doubled = pistols > 1 or len(set(guns)) < len(guns)
        if len(guns) > at_once and (doubled or self.group.is_vehicle or MONSTER in self.rules):
            self.group.notes.say(f"{self.entry.name} fires {at_once} of its {len(guns)} guns.")


def _with(weapon: Weapon, rules: Mapping[WeaponRule, int]) -> Weapon:
    return replace(weapon, traits=traits_of(weapon_rules((*weapon.traits, *traits_of(rules)))))
