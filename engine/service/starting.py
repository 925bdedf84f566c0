"""Starts a game, and starts it again with a new dice secret after a restore."""

from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from engine import setup
from engine.content.library import armies_for, choose_army
from engine.content.resizing import size_suggested
from engine.core.army import Army
from engine.core.dice import CommittedDice, commitment
from engine.core.refusals import BadSetup
from engine.core.scenario import POINTS, TERRAIN, Scenario
from engine.core.sides import SIDES, Side, other
from engine.core.state import Instructions, Standing
from engine.formats import saving
from engine.rulesets import ALWAYS_ASK, quickened
from engine.scattering import scattered
from engine.service.match import Match
from engine.service.preferences import default_standing
from engine.service.prompts import HINTS
from engine.store import journal, outbox, timers
from engine.store.bookkeeping import server_row
from engine.store.games import Game, Terms
from engine.store.posts import Opening
from engine.store.tables import GameRow, SeatRow
from engine.store.transaction import Denied, Shards, Transaction


class Player(NamedTuple):
    member: int
    name: str
    computer: str | None = None  # its level


class Offer(NamedTuple):
    """A game as one player puts it to another, or to anyone."""

    terms: Terms
    lobby: int
    parent: int
    side: Side = "west"
    army: Army | None = None  # a side with none gets the usual one
    opponent: Player | None = None
    opponent_army: Army | None = None
    layout: str = ""  # the seed of any scattered terrain; with none, the game has its own


def start_game(tx: Transaction, server: int, player: Player, offer: Offer) -> Game:
    """Start a game that nobody had to ask for or accept."""
    if not offer.opponent or offer.opponent.member == player.member:
        raise Denied(f"{player.name} cannot play both sides.")
    row = new_game(tx, server, player, offer)
    row.challenged = False
    return begin(tx, row, f"start:{row.id}")


def new_game(tx: Transaction, server: int, player: Player, offer: Offer) -> GameRow:
    """Store a game that has not begun. Anyone may take a seat that has no player."""
    server_row(tx, server)
    seats, terms, scenario = [], offer.terms, offer.terms.scenario
    for side, seated, army in (
        (offer.side, player, offer.army),
        (other(offer.side), offer.opponent, offer.opponent_army),
    ):
        seats.append(seat := SeatRow(side=side, **(seated._asdict() if seated else {"name": ""})))
        if army or not scenario.units:
            equip(seat, terms, army or default_army(scenario, side))
    if scenario.units:  # before the game takes its number, which PostgreSQL never gives back
        setup.position(setup.with_house(scenario, {}))
    if scenario.house.get(TERRAIN.key, TERRAIN.default) != TERRAIN.default:
        # The layout has a seed of its own, so it tells nothing of the dice.
        rival = offer.opponent and offer.opponent.member
        seed = offer.layout or tx.unforeseeable(f"terrain:{player.member}:{rival}")
        terms = replace(terms, scenario=scattered(scenario, seed))
    row = GameRow(
        server=server,
        status="open",
        title=scenario.name,
        rules=scenario.rules,
        terms=saving.dump(terms),
        challenger=offer.side,
        lobby=offer.lobby,
        parent=offer.parent,
        secret=tx.new_secret(),
        rated=terms.rated and not any(seat.computer for seat in seats),
        created=tx.now,
        touched=tx.now,
    )
    tx.session.add(row)
    tx.session.flush()
    for seat in seats:
        seat.game = row.id
    tx.session.add_all(seats)
    tx.session.flush()
    return row


def check_offer(offer: Offer) -> None:
    """Raise BadSetup unless a game could be started from it."""
    scenario = offer.terms.scenario
    if offer.layout:
        scattered(scenario, offer.layout)
    if scenario.units:
        setup.position(setup.with_house(scenario, {}))
        return
    for side, army in ((offer.side, offer.army), (other(offer.side), offer.opponent_army)):
        check_takes(offer.terms, side, army or default_army(scenario, side))


def equip(seat: SeatRow, terms: Terms, army: Army) -> None:
    check_takes(terms, seat.side, army)
    seat.army = saving.dump(army)


def check_takes(terms: Terms, side: Side, army: Army) -> None:
    if terms.scenario.units:
        raise BadSetup(f"{terms.scenario.name} places its own units, so it takes no army.")
    setup.check_army(terms.scenario, side, army)


def if_it_fits(army: Army | None, terms: Terms, side: Side) -> Army | None:
    try:
        if army:
            check_takes(terms, side, army)
    except BadSetup:
        return None
    return army


def default_army(scenario: Scenario, side: Side, against: Army | None = None) -> Army:
    """The scenario's own choice or, if it makes none, the first bundled army that fits.

    It is cut to match an army that is much smaller than the scenario allows.
    """
    fitting = {} if side in scenario.armies else armies_for(scenario, side)
    army = next(iter(fitting.values()), None) or choose_army(None, scenario, side)
    if against and size_suggested(scenario, against) and army.points > against.points:
        size = max(against.points, POINTS.numbers[0])
        return default_army(setup.with_house(scenario, {POINTS.key: size}), side)
    return army


def begin(tx: Transaction, row: GameRow, cause: str, *about: str) -> Game:
    """Set out the table of a game whose seats are taken, and queue its first post.

    `about` is a headline and details to add to that post.
    """
    # The challenge may come from a backup, and have been played out once with the secret it had.
    row.secret = tx.new_secret()
    game = Game.of(row)
    armies = {side: army for side in SIDES if (army := game.seats[side].army)}
    state, events, drawn = setup.start(
        game.terms.scenario, armies, CommittedDice(row.secret, 0, cause)
    )
    private = {seat.side: Instructions(_standing(tx, seat, game.terms)) for seat in row.seats}
    for seat in row.seats:
        seat.hints = list(HINTS) if _is_new(tx, seat) else []
    state = replace(state, private=private)
    row.status, row.state = "live", saving.dump(state)
    timers.clear(tx, row)
    outbox.show_challenge(tx, row)
    journal.write(
        tx, row, cause, number=0, speaker="moderators", text="start", events=events, drawn=drawn
    )
    journal.mark_turn(tx, row, state)
    first_post = Opening(
        house=state.scenario.house,
        clock=game.terms.clock,
        commitment=commitment(row.secret),
    )
    match = Match(tx, row, cause)
    if about:
        match.say(*about)
    return match.save(opening=first_post, events=events)


def _standing(tx: Transaction, seat: SeatRow, terms: Terms) -> Standing:
    """The player's own defaults; a quick game answers whatever those would ask."""
    if seat.computer or seat.member is None:
        return ALWAYS_ASK
    own = default_standing(tx, seat.member)
    return quickened(own) if terms.quick else own


def _is_new(tx: Transaction, seat: SeatRow) -> bool:
    played = select(SeatRow.game).join(GameRow).where(SeatRow.member == seat.member)
    played = played.where(GameRow.state.is_not(None)).limit(1)
    return not seat.computer and tx.session.scalar(played) is None


def restored_games(tx: Transaction, shards: Shards) -> list[int]:
    restored = select(GameRow.id).filter_by(restored=True)
    return list(tx.session.scalars(restored.where(shards.hold(GameRow.server))))


def renew_secret(tx: Transaction, game: int) -> None:
    """The thread is given the commitment before any die comes from the secret."""
    row = tx.lock(game)
    row.restored = False
    outbox.show_challenge(tx, row)  # its post may tell of what came after the backup
    if row.status != "live":  # a challenge takes its secret when it is accepted
        return
    match, secret = Match(tx, row, ""), tx.new_secret()
    first = match.state.number + 1
    row.renewals = [*row.renewals, (first, secret)]
    for seat in row.seats:  # whatever they had spent, they have their orders to give again
        seat.spent = {}
    match.say(
        "The game was restored from a backup, and goes on from here",
        f"New dice commitment, from order {first}: {commitment(secret)}",
        pictured=True,
    )
    match.save(ping=True)
