"""What the panel offers: the units in hand, their next orders, and the ways to adjust one."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from bot.views.controls import MOST_CHOICES
from engine.battle.movement import Advance, Run
from engine.core import orders as o
from engine.core.declarations import Adjustment
from engine.core.options import Option
from engine.core.orders import FORMATIONS
from engine.core.state import State
from engine.preview import Prospect
from engine.rulesets import rules_of

Placing = o.Travel | o.Deploy


class Focus(NamedTuple):
    """What is being ordered. It is written as `3,4 run F`: units, a verb, and a part.

    The part is of a list too long for a select: a column of squares, or a page of targets.
    """

    units: tuple[int, ...] = ()
    verb: str = ""
    part: str = ""

    @classmethod
    def read(cls, text: str) -> "Focus":
        units, verb, part = [*text.split(" "), "", ""][:3]
        return cls(tuple(int(each) for each in units.split(",") if each), verb, part)

    def __str__(self) -> str:
        return f"{','.join(map(str, self.units))} {self.verb} {self.part}".strip()


class Menu:
    """A side's next orders, sorted by the units that can take them."""

    def __init__(self, prospect: Prospect) -> None:
        self._deploying, self._options = prospect.state.deploying, prospect.options
        orders = [each.order for each in self._options]
        self.units = _units_in(orders)
        self.movers = _units_in(each for each in orders if isinstance(each, o.Travel))
        self.armed = _units_in(each for each in orders if isinstance(each, o.Assault))
        # A unit that could only leave, join or change transport is not put forward unasked.
        self.idle = _units_in(each for each in orders if isinstance(each, Placing | o.Assault))
        self.whole_turn = [each for each in self._options if not o.units_of(each.order)]

    def after(self, order: o.Order) -> Focus:
        """The same unit if it can now attack, else the next that can move or attack."""
        ordered = o.units_of(order)
        again = [unit for unit in ordered if unit in self.armed]
        later = [] if self._deploying else [n for n in self.idle if n > max(ordered or [0])]
        return Focus(tuple([*again, *later][:1]))

    def settled(self, focus: Focus) -> Focus:
        """The focus, kept to what may still be done."""
        units = tuple(each for each in focus.units if each in self.units)
        units = units or tuple((self.idle or self.units)[:1])
        verbs = [each.verb for each in self.placings(Focus(units))] or [""]
        return Focus(units, focus.verb if focus.verb in verbs else verbs[0], focus.part)

    def orders(self, unit: int) -> list[o.Order]:
        focus = Focus((unit,))
        return [*self.placings(focus), *(option.order for option in self.acts(focus))]

    def acts(self, focus: Focus) -> list[Option]:
        """The orders that need no destination. They are given to one unit at a time."""
        own = self._of(focus.units[0]) if len(focus.units) == 1 else []
        return [option for option in own if not isinstance(option.order, Placing)]

    def placings(self, focus: Focus) -> list[Placing]:
        """The orders that need a destination, and that every unit in focus can take."""
        each = [
            [option.order for option in self._of(unit) if isinstance(option.order, Placing)]
            for unit in focus.units
        ] or [[]]
        shared = [a for a in each[0] if all(type(a) in map(type, others) for others in each)]
        if not any(isinstance(order, Run) for own in each for order in own):
            shared = [a for a in shared if not isinstance(a, Advance)]  # it would only move
        return [a if isinstance(a, o.Deploy) else replace(a, units=focus.units) for a in shared]

    def placing(self, focus: Focus, to: o.Destination) -> Placing:
        order = next(each for each in self.placings(focus) if each.verb == focus.verb)
        return replace(order, to=to)

    def _of(self, unit: int) -> list[Option]:
        return [option for option in self._options if unit in o.units_of(option.order)]


def _units_in(orders: Iterable[o.Order]) -> list[int]:
    return list(dict.fromkeys(unit for order in orders for unit in o.units_of(order)))


def adjustments(state: State, order: o.Order) -> Iterator[Adjustment]:
    if isinstance(order, o.Travel) and isinstance(order.to, o.Heading):
        yield from _distances(state, order, order.to)
    if isinstance(order, Placing) and _has_a_shape(state, order):
        yield _formation(order)
    if rule := rules_of(state).orders.get(type(order)):
        yield from rule.adjustments(state, order)


def _distances(state: State, order: o.Travel, heading: o.Heading) -> Iterator[Adjustment]:
    """Every whole number of inches that one of the units can go, in as many selects as it takes."""
    most = max(rules_of(state).farthest(state, state.units[n], order) for n in order.units)
    lengths = [(None, "all the way"), *((float(n), f'{n}"') for n in range(1, math.ceil(most)))]
    variants: list[tuple[o.Order, str]] = [
        (replace(order, to=replace(heading, inches=n)), label) for n, label in lengths
    ]
    yield Adjustment("Distance", variants[:MOST_CHOICES])
    if longer := variants[MOST_CHOICES:]:
        yield Adjustment("Longer distance", longer)


def _has_a_shape(state: State, order: Placing) -> bool:
    return any(len(state.party_models(state.units[unit])) > 1 for unit in o.units_of(order))


def _formation(order: Placing) -> Adjustment:
    shapes = [(None, "as it stands"), *((shape, shape) for shape in FORMATIONS)]
    return Adjustment(
        "Formation", [(replace(order, formation=shape), label) for shape, label in shapes]
    )
