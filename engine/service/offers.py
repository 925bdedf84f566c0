"""Turns what a member asks for into the terms of a challenge, with the server's defaults."""

from typing import NamedTuple

from engine import setup
from engine.content.library import armies_for, choose_army
from engine.core.house import read_house
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.service import library
from engine.service.challenges import Offer, Opponent
from engine.store.games import Terms
from engine.store.servers import read_clock, settings_of
from engine.store.transaction import Transaction


class ChallengeRequest(NamedTuple):
    scenario: str = "skirmish"
    side: Side = "west"
    army: str = ""
    clock: str | None = None
    house: str = ""
    quick: bool = False


def offer_for(
    tx: Transaction,
    server: int,
    wish: ChallengeRequest,
    lobby: int,
    parent: int,
    opponent: Opponent | None,
) -> Offer:
    settings = settings_of(tx, server)
    scenario = library.scenario(tx, server, wish.scenario)
    scenario = setup.with_house(scenario, settings.house_for(scenario))
    scenario = setup.with_house(scenario, read_house(wish.house))
    clock = settings.clock_seconds if wish.clock is None else read_clock(wish.clock)
    army = library.army_for(tx, server, wish.army, scenario, wish.side) if wish.army else None
    terms = Terms(scenario=scenario, clock=clock, quick=wish.quick)
    return Offer(terms, lobby, parent, wish.side, army, opponent)


def squad_types(scenario: Scenario) -> list[str]:
    """Those to pick from, where a side is so many squads: the default armies', and its own."""
    if not scenario.squads:
        return []
    defaults = [choose_army(None, scenario, side) for side in scenario.armies]
    defaults = defaults or list(armies_for(scenario, "west").values())
    usual = [entry.type for army in defaults for entry in army.unit if entry.type]
    return list(dict.fromkeys([*usual, *scenario.squad_types]))
