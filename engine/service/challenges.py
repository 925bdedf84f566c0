"""Makes challenges from what members ask for, and accepts, declines or repeats them."""

import zlib
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sqlalchemy import bindparam, select

from engine import setup
from engine.content.library import armies_for, choose_army
from engine.content.reports import appraise
from engine.content.resizing import size_suggested
from engine.core.army import Army
from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.core.scenario import POINTS, HouseRule, Scenario, key_of, read_house
from engine.core.sides import Side, other
from engine.rulesets import rules_named
from engine.service import follows, library, starting
from engine.service.clocks import DAY, HOUR, MINUTE, in_words
from engine.service.preferences import read_clock, settings_of
from engine.service.starting import Offer, Player
from engine.store import outbox, timers
from engine.store.games import Game, Terms, count_unfinished, games_of
from engine.store.tables import GameRow, SeatRow, Status
from engine.store.transaction import Caller, Denied, Transaction

LAPSE = 7 * DAY
GAMES_OF_A_MEMBER = 25  # live games and open challenges, in one server
CHALLENGES_OF_A_MEMBER = 10
CHALLENGES_AN_HOUR = 30  # of a member in one server, whatever became of them
GAMES_OF_A_SERVER = 500
MADE_SINCE = (
    select(GameRow.created)
    .join(SeatRow)
    .where(SeatRow.member == bindparam("member"), SeatRow.side == GameRow.challenger)
    .where(GameRow.server == bindparam("server"), GameRow.challenged, ~GameRow.arranged)
    .where(GameRow.created > bindparam("since"))
)
CLOSED: dict[Status, str] = {
    "live": "has been accepted already",
    "over": "was accepted, and its game is over",
    "declined": "was declined",
    "withdrawn": "was withdrawn",
    "lapsed": "has lapsed",
}


def challenge(tx: Transaction, caller: Caller, offer: Offer) -> Game:
    """Post a challenge. The computer accepts at once."""
    tx.reject_repeat(caller)
    opponent = offer.opponent
    if opponent and opponent.member == caller.member:
        raise Denied("You cannot challenge yourself.", "play the computer")
    _check_room(tx, caller, challenging=not (opponent and opponent.computer))
    _check_server_has_room(tx, caller.server)
    _check_pace(tx, caller)
    row = starting.new_game(tx, caller.server, Player(caller.member, caller.name), offer)
    return _post(tx, caller, row)


def arrange(tx: Transaction, organiser: Caller, player: Player, offer: Offer) -> Game:
    """Put a game to two members. It begins once both have accepted."""
    tx.reject_repeat(organiser)
    if not offer.opponent or offer.opponent.member == player.member:
        raise Denied(f"{player.name} cannot play both sides.")
    _check_server_has_room(tx, organiser.server)
    row = starting.new_game(tx, organiser.server, player, offer)
    row.arranged = True
    return _post(tx, organiser, row)


def _post(tx: Transaction, caller: Caller, row: GameRow) -> Game:
    row.origin = int(caller.cause) if caller.cause.isdecimal() else 0
    if any(seat.computer for seat in row.seats):
        return starting.begin(tx, row, caller.cause)
    timers.set_timer(tx, row, "lapse", tx.now + LAPSE)
    outbox.show_challenge(tx, row)
    return Game.of(row)


def side_for(game: Game, member: int) -> Side:
    """The seat that a member has in an open challenge, or would have by accepting it."""
    if game.status != "open":
        raise Denied(f"That challenge {CLOSED[game.status]}.")
    seat = game.seats[other(game.challenger)]
    if seat.member is not None and not game.side_of(member):
        invited = listed(game.names) if game.arranged else seat.name
        raise Denied(f"That challenge is for {invited}.", "make your own")
    return game.side_of(member) or other(game.challenger)


def has_agreed(game: Game, side: Side) -> bool:
    """Whether a side has made the challenge, or has accepted the game that was arranged."""
    return game.seats[side].accepted if game.arranged else side == game.challenger


def change_army(tx: Transaction, caller: Caller, game: int, army: Army) -> Game:
    row, side = _open(tx, caller, game)
    if not has_agreed(Game.of(row), side):
        raise Denied("Choose your army as you accept the challenge.")
    terms, seats, theirs = (last := Game.of(row)).terms, last.seats, other(side)
    starting.equip(row.seat(side), terms, army)
    if terms.sealed:  # nothing that the other player sees may change, but for the flag
        armies = filter(None, (army, seats[side].army))
        if len({bool(appraise(each, [terms.scenario]).warning) for each in armies}) > 1:
            outbox.show_challenge(tx, row)
        return Game.of(row)
    small = size_suggested(terms.scenario, army) or size_suggested(terms.scenario, seats[side].army)
    if small and not has_agreed(last, theirs):
        # The default follows the challenger's size, but an army from a last game is left alone.
        default = partial(starting.default_army, terms.scenario, theirs)
        if seats[theirs].army == default(seats[side].army):
            starting.equip(row.seat(theirs), terms, default(army))
    outbox.show_challenge(tx, row)
    return Game.of(row)


def revision(game: Game) -> int:
    """A number that changes with the challenger's army, unless that is sealed."""
    return 0 if game.terms.sealed else zlib.crc32(game.seats[game.challenger].saved_army or b"")


def accept(
    tx: Transaction, caller: Caller, game: int, army: Army | None = None, seen: int | None = None
) -> Game:
    """`seen` is the revision that the caller was shown."""
    row, side = _open(tx, caller, game)
    if has_agreed(Game.of(row), side):
        own = "You have accepted already." if row.arranged else "That is your own challenge."
        raise Denied(own, "decline")
    if seen not in (None, revision(Game.of(row))):
        raise Denied("The challenger has changed army since you looked. See the challenge again.")
    _check_room(tx, caller, challenging=False)
    seat = row.seat(side)
    seat.member, seat.name, row.touched = caller.member, caller.name, tx.now
    if army:
        starting.equip(seat, Game.of(row).terms, army)
    seat.accepted = True
    if not has_agreed(Game.of(row), other(side)):
        outbox.show_challenge(tx, row)
        return Game.of(row)
    return starting.begin(tx, row, caller.cause)


def decline(tx: Transaction, caller: Caller, game: int) -> Game:
    row, side = _open(tx, caller, game)
    if row.seat(side).member is None:
        raise Denied("That challenge is open to anyone, so only its challenger can withdraw it.")
    return close(tx, row, "withdrawn" if has_agreed(Game.of(row), side) else "declined")


def cancel_arranged(tx: Transaction, organiser: Caller, game: int) -> Game:
    row = tx.lock(game, organiser.server)
    tx.reject_repeat(organiser)
    if row.status != "open":
        raise Denied(f"That challenge {CLOSED[row.status]}.")
    return close(tx, row, "withdrawn")


def withdraw(tx: Transaction, caller: Caller, game: int | None) -> Game:
    """Decline without the button, which goes with a deleted challenge. One needs no number."""
    if game is None:
        own = [each for each in _own_games(tx, caller) if each.status == "open"]
        if not own:
            raise Denied("You have no open challenge.", "resign")
        if own[1:]:
            raise Denied(f"Say which challenge: game {listed((each.id for each in own), 'or')}.")
        game = own[0].id
    return decline(tx, caller, game)


def _own_games(tx: Transaction, caller: Caller) -> list[Game]:
    """Their live games and their own challenges, but not those that others have made to them."""
    found = games_of(tx, caller.server, caller.member)
    return [g for g in found if g.status == "live" or has_agreed(g, g.seat_of(caller.member))]


def close(tx: Transaction, row: GameRow, status: Status) -> Game:
    row.status, row.ended = status, tx.now
    follows.forget(tx, row)
    timers.clear(tx, row)
    outbox.show_challenge(tx, row)
    return Game.of(row)


def rematch(tx: Transaction, caller: Caller, game: int, lobby: int | None = None) -> Game:
    """The same terms with the sides swapped. If the other player asked first, this accepts."""
    row = tx.lock(game, caller.server)
    last = Game.of(row)
    if not (side := last.side_of(caller.member)):
        raise Denied("A rematch is for this game's players.", "start your own")
    if row.rematch and (earlier := tx.lock(row.rematch)).status in ("open", "live"):
        if earlier.status == "open" and earlier.seat(earlier.challenger).member != caller.member:
            return accept(tx, caller, earlier.id)
        raise Denied(f"There is a rematch already: game {earlier.id}.", "see the rematch")
    theirs = last.seats[other(side)]
    if theirs.member is None:
        raise Denied("Your opponent has left Warpost.", "start another")
    offer = Offer(
        last.terms,
        lobby or last.lobby,
        last.parent,
        side=other(side),
        army=starting.if_it_fits(last.seats[side].army, last.terms, other(side)),
        opponent=Player(theirs.member, row.seat(other(side)).name, theirs.computer),
        opponent_army=starting.if_it_fits(theirs.army, last.terms, side),
    )
    again = challenge(tx, caller, offer)
    row.rematch = again.id
    return again


def _open(tx: Transaction, caller: Caller, game: int) -> tuple[GameRow, Side]:
    row = tx.lock(game, caller.server)
    tx.reject_repeat(caller)
    return row, side_for(Game.of(row), caller.member)


def _check_room(tx: Transaction, caller: Caller, *, challenging: bool) -> None:
    tx.lock_limits(caller.server)
    own = _own_games(tx, caller)
    if len(own) >= GAMES_OF_A_MEMBER:
        raise Denied(f"You have {len(own)} games and challenges, which is the most. Finish one.")
    if not challenging:
        return
    if (waiting := sum(game.status == "open" for game in own)) >= CHALLENGES_OF_A_MEMBER:
        raise Denied(f"You have {waiting} open challenges, which is the most.", "withdraw")


def _check_pace(tx: Transaction, caller: Caller) -> None:
    whose = {"server": caller.server, "member": caller.member, "since": tx.now - HOUR}
    if len(times := tx.session.scalars(MADE_SINCE, whose).all()) >= CHALLENGES_AN_HOUR:
        wait = in_words(max(min(times) + HOUR - tx.now, MINUTE))
        raise Denied(
            f"You have made {len(times)} challenges in an hour, which is the most. "
            f"Try again in {wait}."
        )


def _check_server_has_room(tx: Transaction, server: int) -> None:
    tx.lock_limits(server)
    if (in_all := count_unfinished(tx, server)) >= GAMES_OF_A_SERVER:
        raise Denied(f"This server has {in_all} games and challenges, which is the most.")


class ChallengeRequest(NamedTuple):
    scenario: str = "skirmish"
    side: Side = "west"
    army: str = ""
    clock: str | None = None
    house: str = ""
    quick: bool | None = None
    rated: bool | None = None
    sealed: bool = False


def terms_for(tx: Transaction, server: int, request: ChallengeRequest) -> Terms:
    """What is asked for, with the server's settings for whatever is not."""
    settings = settings_of(tx, server)
    scenario = library.scenario(tx, server, request.scenario)
    scenario = setup.with_house(scenario, settings.house_for(scenario))
    scenario = setup.with_house(scenario, read_house(request.house))
    may_be_rated = library.may_be_rated(tx, server, request.scenario)
    if request.rated and not may_be_rated:
        raise Denied(f"No moderator imported {scenario.name}, so its games cannot be rated.")
    return Terms(
        scenario=scenario,
        clock=settings.clock_seconds if request.clock is None else read_clock(request.clock),
        quick=bool(settings.quick) if request.quick is None else request.quick,
        rated=may_be_rated and request.rated is not False,
        sealed=request.sealed,
    )


def offer_for(
    tx: Transaction,
    server: int,
    request: ChallengeRequest,
    lobby: int,
    parent: int,
    opponent: Player | None,
) -> Offer:
    scenario = (terms := terms_for(tx, server, request)).scenario
    army = (
        library.army_for(tx, server, request.army, scenario, request.side) if request.army else None
    )
    as_asked = terms.sealed or POINTS.key in map(key_of, read_house(request.house))
    small = not as_asked and size_suggested(scenario, army)
    theirs = starting.default_army(scenario, other(request.side), army) if small else None
    return Offer(terms, lobby, parent, request.side, army, opponent, theirs)


def house_rules_for(tx: Transaction, server: int, name: str, army: str) -> list[HouseRule]:
    """Those of a scenario's rules. If the army is small for it, the size that suits comes first."""
    scenario = library.scenario(tx, server, name)
    rules = list(rules_named(scenario.rules).house_rules)
    with suppress(BadSetup):
        if army and (size := size_suggested(scenario, library.army(tx, server, army))):
            rules.remove(POINTS)
            sizes = dict.fromkeys((size, *POINTS.examples))
            rules.insert(0, POINTS._replace(examples=tuple(sizes)))
    return rules


def squad_types(scenario: Scenario) -> list[str]:
    """Those to pick from, where a side is so many squads: the default armies', and its own."""
    if not scenario.squads:
        return []
    defaults = [choose_army(None, scenario, side) for side in scenario.armies]
    defaults = defaults or list(armies_for(scenario, "west").values())
    usual = [entry.type for army in defaults for entry in army.unit if entry.type]
    return list(dict.fromkeys([*usual, *scenario.squad_types]))
