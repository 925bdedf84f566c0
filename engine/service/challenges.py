"""From a challenge to the start of its game."""

import zlib
from typing import NamedTuple

from sqlalchemy import func

from engine import setup
from engine.content.library import armies_for, choose_army
from engine.core.army import Army
from engine.core.house import read_house
from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import Side, other
from engine.formats import saving
from engine.service import follows, library, limits, starting
from engine.service.durations import DAY
from engine.service.preferences import read_clock, settings_of
from engine.store import outbox, timers
from engine.store.bookkeeping import server_row
from engine.store.games import Game, Terms, games_of, unfinished
from engine.store.posts import Challenge
from engine.store.tables import GameRow, SeatRow, Status
from engine.store.transaction import Caller, Denied, Transaction

LAPSE = 7 * DAY
CLOSED: dict[Status, str] = {
    "live": "has been accepted already",
    "over": "was accepted, and its game is over",
    "declined": "was declined",
    "withdrawn": "was withdrawn",
    "lapsed": "has lapsed",
}


class Opponent(NamedTuple):
    member: int
    name: str
    computer: str | None = None  # its level


class Offer(NamedTuple):
    terms: Terms
    lobby: int
    parent: int
    side: Side = "west"
    army: Army | None = None
    opponent: Opponent | None = None
    opponent_army: Army | None = None


def challenge(tx: Transaction, caller: Caller, offer: Offer) -> Game:
    """Post a challenge. The computer accepts at once."""
    tx.reject_repeat(caller)
    server_row(tx, caller.server)
    opponent, scenario = offer.opponent, offer.terms.scenario
    if opponent and opponent.member == caller.member:
        raise Denied("You cannot challenge yourself. Choose Warpost to play against the computer.")
    _check_room(tx, caller, challenging=True)
    ours = SeatRow(side=offer.side, member=caller.member, name=caller.name)
    theirs = SeatRow(side=other(offer.side), **(opponent._asdict() if opponent else {"name": ""}))
    row = GameRow(
        server=caller.server,
        status="open",
        title=scenario.name,
        rules=scenario.rules,
        terms=saving.dump(offer.terms),
        challenger=offer.side,
        lobby=offer.lobby,
        parent=offer.parent,
        secret=tx.new_secret(),
        rated=not theirs.computer,
        created=tx.now,
        origin=int(caller.cause) if caller.cause.isdecimal() else 0,
        touched=tx.now,
        seats=[ours, theirs],
    )
    for seat, army in ((ours, offer.army), (theirs, offer.opponent_army)):
        if army or not scenario.units:
            _equip(seat, offer.terms, army or _default_army(scenario, seat.side))
    tx.session.add(row)
    tx.session.flush()
    if theirs.computer:
        return starting.begin(tx, row, caller.cause)
    timers.set_timer(tx, row, "lapse", tx.now + LAPSE)
    outbox.queue(tx, row, Challenge())
    return Game.of(row)


def side_for(game: Game, member: int) -> Side:
    """The seat that a member has in an open challenge, or would have by accepting it."""
    if game.status != "open":
        raise Denied(f"That challenge {CLOSED[game.status]}.")
    seat = game.seats[other(game.challenger)]
    if seat.member is not None and not game.side_of(member):
        raise Denied(f"That challenge is for {seat.name}. /game new makes your own.")
    return game.side_of(member) or other(game.challenger)


def change_army(tx: Transaction, caller: Caller, game: int, army: Army) -> Game:
    row, side = _open(tx, caller, game)
    if side != row.challenger:
        raise Denied("Choose your army as you accept the challenge.")
    _equip(row.seat(side), Game.of(row).terms, army)
    outbox.queue(tx, row, Challenge())
    return Game.of(row)


def revision(game: Game) -> int:
    """A number that changes with the challenger's army."""
    return zlib.crc32(game.seats[game.challenger].saved_army or b"")


def accept(
    tx: Transaction, caller: Caller, game: int, army: Army | None = None, seen: int | None = None
) -> Game:
    """`seen` is the revision that the caller was shown."""
    row, side = _open(tx, caller, game)
    if side == row.challenger:
        raise Denied("That is your own challenge. Decline withdraws it.")
    if seen not in (None, revision(Game.of(row))):
        raise Denied("The challenger has changed army since you looked. See the challenge again.")
    _check_room(tx, caller, challenging=False)
    seat = row.seat(side)
    seat.member, seat.name, row.touched = caller.member, caller.name, tx.now
    if army:
        _equip(seat, Game.of(row).terms, army)
    return starting.begin(tx, row, caller.cause)


def decline(tx: Transaction, caller: Caller, game: int) -> Game:
    row, side = _open(tx, caller, game)
    if row.seat(side).member is None:
        raise Denied("That challenge is open to anyone, so only its challenger can withdraw it.")
    return close(tx, row, "withdrawn" if side == row.challenger else "declined")


def withdraw(tx: Transaction, caller: Caller, game: int | None) -> Game:
    """Decline without the button, which goes with a deleted challenge. One needs no number."""
    if game is None:
        own = challenges_of(tx, caller.server, caller.member)
        if not own:
            raise Denied("You have no open challenge. /game resign gives up a game.")
        if own[1:]:
            raise Denied(f"Say which challenge: game {listed((each.id for each in own), 'or')}.")
        game = own[0].id
    return decline(tx, caller, game)


def challenges_of(tx: Transaction, server: int, member: int) -> list[Game]:
    """The open ones that a member has made."""
    found = (game for game in games_of(tx, server, member) if game.status == "open")
    return [game for game in found if game.side_of(member) == game.challenger]


def close(tx: Transaction, row: GameRow, status: Status) -> Game:
    row.status, row.ended = status, tx.now
    follows.forget(tx, row)
    timers.clear(tx, row)
    outbox.queue(tx, row, Challenge())
    return Game.of(row)


def rematch(tx: Transaction, caller: Caller, game: int, lobby: int | None = None) -> Game:
    """The same terms with the sides swapped. If the other player asked first, this accepts."""
    row = tx.lock(game, caller.server)
    last = Game.of(row)
    if not (side := last.side_of(caller.member)):
        raise Denied("A rematch is for this game's players. /game new starts your own.")
    if row.rematch and (earlier := tx.lock(row.rematch)).status in ("open", "live"):
        if earlier.status == "open" and earlier.seat(earlier.challenger).member != caller.member:
            return accept(tx, caller, earlier.id)
        raise Denied(f"There is a rematch already: game {earlier.id}. See /game list.")
    theirs = last.seats[other(side)]
    if theirs.member is None:
        raise Denied("Your opponent has left Warpost. /game new starts another game.")
    offer = Offer(
        last.terms,
        lobby or last.lobby,
        last.parent,
        side=other(side),
        army=_if_it_fits(last.seats[side].army, last.terms, other(side)),
        opponent=Opponent(theirs.member, row.seat(other(side)).name, theirs.computer),
        opponent_army=_if_it_fits(theirs.army, last.terms, side),
    )
    again = challenge(tx, caller, offer)
    row.rematch = again.id
    return again


def _open(tx: Transaction, caller: Caller, game: int) -> tuple[GameRow, Side]:
    row = tx.lock(game, caller.server)
    tx.reject_repeat(caller)
    return row, side_for(Game.of(row), caller.member)


def _equip(seat: SeatRow, terms: Terms, army: Army) -> None:
    if terms.scenario.units:
        raise BadSetup(f"{terms.scenario.name} places its own units, so it takes no army.")
    setup.check_army(terms.scenario, seat.side, army)
    seat.army = saving.dump(army)


def _default_army(scenario: Scenario, side: Side) -> Army:
    """The scenario's own choice or, if it makes none, the first bundled army that fits."""
    fitting = {} if side in scenario.armies else armies_for(scenario, side)
    return next(iter(fitting.values()), None) or choose_army(None, scenario, side)


def _if_it_fits(army: Army | None, terms: Terms, side: Side) -> Army | None:
    try:
        if army:
            setup.check_army(terms.scenario, side, army)
    except BadSetup:
        return None
    return army


def _check_room(tx: Transaction, caller: Caller, *, challenging: bool) -> None:
    """Challenges that others have made to a member are not held against that member."""
    own = [
        game
        for game in games_of(tx, caller.server, caller.member)
        if game.status == "live" or game.side_of(caller.member) == game.challenger
    ]
    if len(own) >= limits.GAMES_OF_A_MEMBER:
        raise Denied(f"You have {len(own)} games and challenges, which is the most. Finish one.")
    if not challenging:
        return
    if (waiting := sum(game.status == "open" for game in own)) >= limits.CHALLENGES_OF_A_MEMBER:
        raise Denied(
            f"You have {waiting} open challenges, which is the most. /game withdraw frees one."
        )
    in_all = tx.session.scalar(unfinished(caller.server).with_only_columns(func.count())) or 0
    if in_all >= limits.GAMES_OF_A_SERVER:
        raise Denied(f"This server has {in_all} games and challenges, which is the most.")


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
    request: ChallengeRequest,
    lobby: int,
    parent: int,
    opponent: Opponent | None,
) -> Offer:
    settings = settings_of(tx, server)
    scenario = library.scenario(tx, server, request.scenario)
    scenario = setup.with_house(scenario, settings.house_for(scenario))
    scenario = setup.with_house(scenario, read_house(request.house))
    clock = settings.clock_seconds if request.clock is None else read_clock(request.clock)
    army = (
        library.army_for(tx, server, request.army, scenario, request.side) if request.army else None
    )
    terms = Terms(scenario=scenario, clock=clock, quick=request.quick)
    return Offer(terms, lobby, parent, request.side, army, opponent)


def squad_types(scenario: Scenario) -> list[str]:
    """Those to pick from, where a side is so many squads: the default armies', and its own."""
    if not scenario.squads:
        return []
    defaults = [choose_army(None, scenario, side) for side in scenario.armies]
    defaults = defaults or list(armies_for(scenario, "west").values())
    usual = [entry.type for army in defaults for entry in army.unit if entry.type]
    return list(dict.fromkeys([*usual, *scenario.squad_types]))
