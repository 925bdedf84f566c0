"""Reads and changes a server's settings, and the standing orders that a member starts with."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from engine.content.library import bundled_scenario
from engine.core.orders import SetStanding
from engine.core.refusals import BadSetup
from engine.core.scenario import House, Scenario, settled
from engine.core.state import Standing
from engine.formats import saving
from engine.rulesets import RULE_SETS, with_standing
from engine.service.clocks import DAY, HOUR, MINUTE, read_duration
from engine.store.bookkeeping import server_row
from engine.store.tables import MemberRow, ServerRow
from engine.store.transaction import Denied, Transaction

USUAL_CLOCK = 48 * HOUR
AFTER_THE_FIRST_VOTE = 10 * MINUTE


class Settings(NamedTuple):
    moderator_role: int | None = None
    games_channel: int | None = None
    clock: int | None = None
    vote: int | None = None
    house: House | None = None
    quick: bool | None = None
    after_first_vote: int | None = None

    @property
    def seconds_after_first_vote(self) -> int:
        return self.after_first_vote or AFTER_THE_FIRST_VOTE

    @property
    def clock_seconds(self) -> int:
        return USUAL_CLOCK if self.clock is None else self.clock

    @property
    def vote_seconds(self) -> int:
        """With no role to ping, nobody may ever see the ballot, so it is not waited on long."""
        if self.vote is not None:
            return self.vote
        return 12 * HOUR if self.moderator_role else HOUR

    def house_for(self, scenario: Scenario) -> House:
        """The server's house rules that fit a scenario, where it has not set its own."""
        fitting: House = {}
        rulings = _rulings(scenario)
        for rule in RULE_SETS[scenario.rules].house_rules:
            wanted = (self.house or {}).get(rule.key)
            usual = (rule.default, rulings.get(rule.key))
            untouched = scenario.house.get(rule.key, rule.default) in usual
            if wanted is not None and untouched and _fits(scenario.rules, rule.key, wanted):
                fitting[rule.key] = wanted
        return fitting


def read_clock(text: str) -> int:
    return read_duration(text, "A clock", HOUR, 14 * DAY)


def read_vote(text: str) -> int:
    return read_duration(text, "A vote's deadline", 10 * MINUTE, 7 * DAY)


def read_after_first_vote(text: str) -> int:
    """Unlike the other times, it cannot be `none`."""
    what = "The time after a first vote"
    with suppress(BadSetup):
        if seconds := read_duration(text, what, MINUTE, 7 * DAY):
            return seconds
    raise BadSetup(f"{what} is from 1 minute to 7 days, such as 10m or 2h. “{text[:40]}” is not.")


def settings_of(tx: Transaction, server: int) -> Settings:
    row = tx.session.get(ServerRow, server)
    return Settings(*(getattr(row, name) for name in Settings._fields)) if row else Settings()


def set_up(tx: Transaction, server: int, changes: Settings, reset: bool = False) -> Settings:
    """Change the settings that are given; with `reset`, the rest go back to their defaults."""
    for key, value in (changes.house or {}).items():
        if not any(_fits(rules, key, value) for rules in RULE_SETS):
            known = {rule.key: rule for each in RULE_SETS.values() for rule in each.house_rules}
            settled(list(known.values()), {key: value})
    row = server_row(tx, server)
    for name, setting in changes._asdict().items():
        if setting is not None or reset:
            setattr(row, name, setting)
    row.house = {key.lower().replace("-", "_"): value for key, value in (row.house or {}).items()}
    return settings_of(tx, server)


def _rulings(scenario: Scenario) -> House:
    """Cross the Bridge's house rules are only defaults, for it and for any battle on its bridge."""
    bridge = bundled_scenario("cross-the-bridge")
    same = scenario.rules == bridge.rules and scenario.table.has_bridges_of(bridge.table)
    return bridge.house if same else {}


def _fits(rules: str, key: str, value: str | int) -> bool:
    try:
        settled(RULE_SETS[rules].house_rules, {key: value})
    except BadSetup:
        return False
    return True


def default_standing(tx: Transaction, member: int) -> Standing:
    """A member's own defaults or, until they set any, those that are presumed."""
    if row := tx.session.get(MemberRow, member):
        return saving.load(row.standing, Standing)
    return {key: each.value for rules in RULE_SETS.values() for key, each in rules.presumed.items()}


def set_default_standing(tx: Transaction, member: int, orders: Iterable[SetStanding]) -> Standing:
    standing = default_standing(tx, member)
    for order in orders:
        if order.unit is not None:
            raise Denied("A unit belongs to one game, so its standing order cannot be a default.")
        standing = with_standing(standing, order)
    tx.session.merge(MemberRow(id=member, standing=saving.dump(standing)))
    return standing
