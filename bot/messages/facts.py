"""Odds, units and standing orders in words."""

from collections.abc import Iterator
from itertools import groupby

from bot.messages.text import plain
from engine.core import orders as o
from engine.core.odds import Odds, Outlook, Tally
from engine.core.options import unit_label
from engine.core.prose import inches, listed
from engine.core.state import State
from engine.core.units import Unit
from engine.preview import options_of
from engine.rulesets import STANDING_ORDERS, rules_of

WORTH_SHOWING = 0.0005
YES_OR_NO = (Tally.WRECKED, Tally.DAMAGED)


def odds_lines(odds: Odds) -> Iterator[str]:
    yield f"**{plain(odds.title)}**"
    for outlook in (each for each in odds.outlooks if not each.moot):
        if outlook.label in YES_OR_NO:
            yield f"{outlook.label}: **{1 - outlook.chances[0]:.1%}**"
        else:
            yield f"{outlook.label}: **{outlook.mean:.2f}** on average"
            yield f"-# {_spread(outlook)}"
    yield from (plain(note) for note in odds.notes)
    if odds.samples:
        yield f"These figures are sampled, from {odds.samples:,} trials."


def verb_of(state: State, order: o.Order) -> str:
    """The rule book's word for an order, which is not always the one that is typed."""
    return rules_of(state).vocabulary.attack if isinstance(order, o.Attack) else order.spoken


def unit_lines(state: State, unit: Unit) -> Iterator[str]:
    rules = rules_of(state)
    yield f"{unit_label(state, unit)} · {{{unit.side}}}'s"
    yield from rules.describe(state, unit)
    if conditions := unit.status.conditions():
        yield f"Now: {listed(conditions)}."
    if unit.on_table and (reach := rules.reach(state, unit)):
        yield f"Reach: {listed(f'{each.label} {inches(each.inches)}' for each in reach)}."
    aimed = (each for each in options_of(state, unit) if o.target_of(each.order) is not None)
    for target, options in groupby(aimed, lambda option: option.label):
        yield f"It can {listed((verb_of(state, each.order) for each in options), 'or')} {target}."


def standing_label(order: o.SetStanding) -> str:
    standing = STANDING_ORDERS[order.key]
    unit = f" (unit {order.unit})" if order.unit else ""
    return f"{standing.title}{unit}: {standing.choices[order.value]}"


def _spread(outlook: Outlook) -> str:
    likely = [(n, chance) for n, chance in enumerate(outlook.chances) if chance >= WORTH_SHOWING]
    return " · ".join(f"{number}: {chance:.1%}" for number, chance in likely)
