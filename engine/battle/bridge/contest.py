"""A shunt's contest of Strength, and the account of the tries since the last event."""

from itertools import product

from msgspec import Struct

from engine.battle.attack_profile import FACES
from engine.battle.damage.hits import Face, by_needs
from engine.core.scene import Die, Flight, Roll, Verdict
from engine.core.sides import Side, other
from engine.core.state import State


class Contest(Struct, frozen=True, array_like=True):
    """Each rolls a die and adds its own Strength."""

    charger_die: int
    charger_strength: int
    opponent_die: int
    opponent_strength: int

    @property
    def totals(self) -> tuple[int, int]:
        return self.charger_die + self.charger_strength, self.opponent_die + self.opponent_strength

    @property
    def lead(self) -> int:
        """The charger's, over its opponent."""
        return self.totals[0] - self.totals[1]

    def inches(self, state: State) -> int:
        return abs(self.lead) if state.scenario.house["shunt"] == "margin" else max(self.totals)

    def __str__(self) -> str:
        ours, theirs = self.totals
        verb = "beats" if self.lead > 0 else "loses to" if self.lead else "ties with"
        return f"The charger's {ours} {verb} {theirs}"


def contests(charger_strength: int, opponent_strength: int) -> list[Contest]:
    """All 36, equally likely."""
    return [Contest(a, charger_strength, b, opponent_strength) for a, b in product(FACES, FACES)]


class Account:
    """Tries are told a batch at a time, so that a mob's shunt does not flood the table."""

    def __init__(self) -> None:
        self.to_hit: list[tuple[int, int]] = []  # each die, with what it needed
        self.contests: list[Contest] = []
        self.flights: list[Flight] = []
        self.details: list[str] = []

    def rolls(self, side: Side) -> list[Roll]:
        """The two rows of Strength dice line up, contest by contest."""
        rolls = by_needs("To hit", side, (Face(*each) for each in self.to_hit), "hit")
        matches: dict[tuple[int, int], list[Contest]] = {}
        for each in self.contests:
            matches.setdefault((each.charger_strength, each.opponent_strength), []).append(each)
        for (ours, theirs), match in matches.items():
            pushes = [(each.charger_die, each.lead) for each in match]
            braces = [(each.opponent_die, -each.lead) for each in match]
            rolls.append(_row("Shunt", side, pushes, ours, theirs))
            rolls.append(_row("Resist", other(side), braces, theirs, ours))
        return rolls


def _row(label: str, side: Side, rolled: list[tuple[int, int]], own: int, against: int) -> Roll:
    def verdict(lead: int) -> Verdict:
        return "pass" if lead > 0 else "miss" if lead else "plain"

    wins = sum(contest.lead > 0 for contest in contests(own, against)) / 36
    return Roll(
        label,
        side,
        tuple(Die(face, verdict(lead), result=str(face + own)) for face, lead in rolled),
        bonus=own,
        outcome=", ".join(str(face + own) for face, _ in rolled),
        expected=len(rolled) * wins,
    )
