"""Who gets a piece of wargear. A roster says how many a squad has, and seldom who carries them."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.content.roster.notes import Notes
from engine.content.roster.numbers import count_in
from engine.content.roster.soldiers import Soldier
from engine.content.roster.tree import Selection, is_model
from engine.content.text import letters
from engine.core.prose import count, listed

# A gun is any but a pistol. Kit is what else one model carries, and a skill is a whole unit's.
Nature = Literal["gun", "blade", "kit", "skill"]

PAIR = re.compile(r"^(a )?(pair|paired|dual)\b|\(pair\)$|\bsponsons$", re.IGNORECASE)
FOR_ALL = re.compile(r"\b(standard|default|basic) (war)?gear|\b(entire|whole|all|each|every)\b")


class Purchase(NamedTuple):
    """A row, and the models that it is about."""

    row: Selection
    parent: Selection | None
    bearers: Sequence[Soldier]
    is_unit: bool  # or a model: it has models in it, or is one

    @property
    def name(self) -> str:
        return self.row.own_name or self.row.name

    @property
    def holder(self) -> Selection | None:
        """The row around it, unless that is a unit or a model."""
        return None if self.parent in self.bearers[0].found.path else self.parent

    @property
    def number(self) -> int:
        """The row's number is a total already, unless a name hides a count, as in `2x Lance`."""
        row, parent = self.row, self.parent
        said = count_in(row.name)
        number = row.number if said == row.number else row.number * said
        if parent and len(parent.children) == 1 and not parent.profiles:
            return max(number, count_in(parent.name) * parent.number)
        return number

    @property
    def precedence(self) -> tuple[bool, bool, bool, bool]:
        """What everybody has comes first, so that a squad has its own guns before its extras."""
        if self.is_unit or self.number >= len(self.bearers):
            return False, False, False, False
        kinds = (profile.values.get("type", "").lower() for profile in self.row.profiles)
        usual = _is_plural(self.row.name) or any("rapid" in kind for kind in kinds)
        return True, self.number > 1, self.row.points > 0, not usual


def shares(purchase: Purchase, nature: Nature, notes: Notes) -> list[tuple[Soldier, int]]:
    """Each model that gets it, with how many."""
    row, bearers, number = purchase.row, purchase.bearers, purchase.number
    if any(map(is_model, row.profiles)):  # each model has all that its own row lists
        return [(bearer, 1) for bearer in bearers]
    each = 2 if _is_pair(purchase, nature) else 1
    if each > 1:
        number = row.number // 2 if row.number == 2 * len(bearers) else row.number
    size, key = len(bearers), letters(row.name).removesuffix("s")
    if number >= size:
        whole, over = divmod(number, size)
        chosen = [(bearer, each * (whole + (n < over))) for n, bearer in enumerate(bearers)]
    elif number == 1 and _is_everybodys(purchase, nature, key):
        chosen = [(bearer, each) for bearer in bearers if key not in bearer.kit]
        if chosen and nature != "skill":
            notes.assume("Listed once, given to all", purchase.name)
    else:
        # One blade or shield is the leader's. Else the rank and file, and the least laden first.
        leader = number == 1 and nature in ("blade", "kit")
        in_turn = sorted(bearers, key=lambda b: (key in b.kit, b.leads != leader, len(b.arms)))
        chosen = [(bearer, each) for bearer in in_turn[:number]]
        carriers = listed(dict.fromkeys(bearer.entry.name for bearer, _ in chosen))
        notes.say(f"{purchase.name} is given to {count(number, 'model')} of {size}: {carriers}.")
    for bearer, _ in chosen:
        bearer.kit.add(key)
    return chosen


def _is_pair(purchase: Purchase, nature: Nature) -> bool:
    """Both are one model's, which is not so of `2x Lance`."""
    row, parent = purchase.row, purchase.parent
    names = [row.name, *([parent.name] if parent and len(parent.children) == 1 else [])]
    return any(
        PAIR.search(name) or (nature == "blade" and name.lower().startswith("two "))
        for name in names
    )


def _is_everybodys(purchase: Purchase, nature: Nature, key: str) -> bool:
    """Whether what is listed once on a squad is for all its models, and not for one."""
    row, parent, bearers = purchase.row, purchase.parent, purchase.bearers
    names = f"{row.name} {parent.name if parent else ''}".lower()
    if nature == "skill" or FOR_ALL.search(names) or all(key in each.kit for each in bearers):
        return True
    if _is_plural(row.name) and not 0 < row.points < len(bearers):
        return True
    if nature == "gun":
        return 2 * sum(bearer.has_gun for bearer in bearers) <= len(bearers)
    return not row.points


def _is_plural(name: str) -> bool:
    return bool(re.search(r"[^su]s$", name.lower())) and not PAIR.search(name)
