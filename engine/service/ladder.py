"""Works out a server's results and ratings afresh from its finished games."""

from collections import Counter, defaultdict
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating
from sqlalchemy import or_, select
from sqlalchemy.orm import aliased

from engine.core import orders as o
from engine.rulesets import ORDER_RULES
from engine.store.games import Audience, GameHeading, Seen, headings
from engine.store.tables import EntryRow, GameRow, SeatRow
from engine.store.transaction import Transaction

# A newcomer is shown as 1000. The rating shown is one that the player very likely deserves.
START, SCALE = 1000, 40

# A game counts once a unit has moved or attacked. Setting up and passing are not play.
PLAY = {rule.kind.verb for rule in ORDER_RULES if issubclass(rule.kind, o.Travel | o.Assault)}
WAS_PLAYED = (
    select(EntryRow.number)
    .where(EntryRow.game == GameRow.id, EntryRow.is_order, ~EntryRow.undone)
    .where(or_(*(EntryRow.text.startswith(f"{verb} ") for verb in sorted(PLAY))))
    .exists()
)


class LadderRow(NamedTuple):
    member: int
    name: str
    rating: int
    won: int
    drawn: int
    lost: int


class Career(NamedTuple):
    """A member's finished games, the latest first, and their place on each ladder."""

    member: int
    games: list[GameHeading]
    ladders: dict[str, list[LadderRow]]


def career(tx: Transaction, server: int, member: int, seen: Seen) -> Career:
    games = list(headings(tx, server, seen, ["over"], member))
    return Career(member, games, ladders(tx, server, seen))


def ladders(
    tx: Transaction, server: int, seen: Seen = lambda _: True
) -> dict[str, list[LadderRow]]:
    """For each rule set, its players from the best down, by the games that are `seen`."""
    west, east = aliased(SeatRow), aliased(SeatRow)
    results = (
        select(GameRow.rules, GameRow.winner, west.member, west.name, east.member, east.name)
        .add_columns(GameRow.parent, GameRow.was_public)
        .join(west, (west.game == GameRow.id) & (west.side == "west"))
        .join(east, (east.game == GameRow.id) & (east.side == "east"))
        .where(GameRow.server == server, GameRow.status == "over", GameRow.rated)
        .where(WAS_PLAYED)
        .order_by(GameRow.ended, GameRow.id)
    )
    model = PlackettLuce()
    ratings: defaultdict[tuple[str, int], PlackettLuceRating] = defaultdict(model.rating)
    scores: defaultdict[tuple[str, int], Counter[float]] = defaultdict(Counter)
    names: dict[int, str] = {}
    for result in tx.session.execute(results):
        rules, winner, first, first_name, second, second_name, channel, was_public = result
        if not seen(Audience((first, second), channel, was_public)):
            continue
        names |= {first: first_name, second: second_name}
        score = 1 if winner == "west" else 0.5 if winner == "draw" else 0
        teams = [[ratings[rules, first]], [ratings[rules, second]]]
        [ratings[rules, first]], [ratings[rules, second]] = model.rate(
            teams, ranks=[1 - score, score]
        )
        scores[rules, first][score] += 1
        scores[rules, second][1 - score] += 1
    found: defaultdict[str, list[LadderRow]] = defaultdict(list)
    for (rules, member), rating in ratings.items():
        shown, tally = round(START + SCALE * rating.ordinal()), scores[rules, member]
        found[rules].append(LadderRow(member, names[member], shown, tally[1], tally[0.5], tally[0]))
    return {rules: sorted(rows, key=lambda r: -r.rating) for rules, rows in sorted(found.items())}
