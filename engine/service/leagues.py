"""Takes what members and organisers do in a league. `rounds` runs it once it has started."""

import random
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from engine import setup
from engine.content.reports import appraise
from engine.core.army import Army
from engine.core.prose import count
from engine.core.scenario import PRICES
from engine.core.sides import SIDES, Winner
from engine.formats import saving
from engine.league import pairing
from engine.league.season import Fixture, LeagueFormat, Season, rounds_for
from engine.service import moderation, rounds, starting
from engine.service.clocks import DAY, HOUR, read_duration
from engine.service.library import key_of
from engine.service.starting import Offer, Player
from engine.store import leagues
from engine.store.bookkeeping import server_row
from engine.store.games import Seen, Terms
from engine.store.leagues import League, NoSuchLeague
from engine.store.tables import EntrantRow, LeagueRow, LeagueStatus
from engine.store.transaction import Caller, Denied, Transaction

LEAGUES_OF_A_SERVER = 5  # that are not over
ENTRANTS_OF_A_LEAGUE = 64
MOST_ROUNDS = 64
NOT_NOW: dict[LeagueStatus, str] = {
    "open": "has not started",
    "live": "has started",
    "over": "is over",
}
RESULTS: dict[Winner, str] = {
    "west": "{west} beats {east}",
    "east": "{east} beats {west}",
    "draw": "{west} and {east} draw",
}


class Charter(NamedTuple):
    """A league as its organiser asks for it."""

    name: str
    format: LeagueFormat
    terms: Terms
    channel: int
    was_public: bool
    rounds: int = 0
    deadline: str = "none"
    both_sides: bool = False


def find(tx: Transaction, server: int, name: str, seen: Seen, usual: LeagueStatus) -> League:
    """By its name or as `#3`. With no name, the one whose status is `usual`, or else the latest."""
    found = leagues.headings(tx, server, seen)
    if name:
        numbered = [each for each in found if f"#{each.id}" == name]
        found = numbered or [each for each in found if key_of(each.name) == key_of(name)]
    elif len(fitting := [each for each in found if each.status == usual]) == 1:
        found = fitting
    if not found:
        raise NoSuchLeague
    return leagues.league_of(tx, found[0].id, server)


def create(
    tx: Transaction,
    caller: Caller,
    charter: Charter,
    seen: Seen,
    channel_is_gone: Callable[[int], bool] = lambda _: False,
) -> League:
    tx.reject_repeat(caller)
    lasts = read_duration(charter.deadline, "A round's deadline", HOUR, 90 * DAY)
    if not key_of(charter.name):
        raise Denied("Give it a name with a letter or a digit in it.")
    if charter.rounds and charter.format == "knockout":
        raise Denied("A knockout has as many rounds as its entrants need. Leave out `rounds`.")
    if not (lasts or charter.terms.clock):
        raise Denied("A league needs a clock or a deadline, or one absent player could stop it.")
    starting.check_offer(Offer(charter.terms, 0, 0, layout=rounds.SPARE_LAYOUT))
    tx.lock_limits(caller.server)
    server_row(tx, caller.server)
    for each in leagues.headings(tx, caller.server, seen):
        if each.status != "over" and key_of(each.name) == key_of(charter.name):
            raise Denied(f"There is a league called {each.name} already. Give it another name.")
    _make_room(tx, caller.server, channel_is_gone)
    row = LeagueRow(
        server=caller.server,
        status="open",
        name=charter.name,
        format=charter.format,
        terms=saving.dump(charter.terms),
        rounds=charter.rounds,
        legs=2 if charter.both_sides else 1,
        round_lasts=lasts,
        channel=charter.channel,
        was_public=charter.was_public,
        created=tx.now,
    )
    tx.session.add(row)
    tx.session.flush()
    rounds.show_notice(tx, row)
    return leagues.league_of(tx, row.id, row.server)


def notice_posted(tx: Transaction, league: League, message: int) -> None:
    leagues.lock(tx, league.id, league.server).notice = message


def join(tx: Transaction, caller: Caller, league: int, army: Army | None = None) -> League:
    """Enter, or change army."""
    row = _acted_on(tx, caller, league, "open")
    if not (own := _entrant_of(row, caller.member)):
        if len(row.entrants) >= ENTRANTS_OF_A_LEAGUE:
            raise Denied(f"{row.name} has {len(row.entrants)} entrants, which is the most.")
        last = max((each.seed for each in row.entrants), default=0)
        own = EntrantRow(seed=last + 1, member=caller.member, name=caller.name)
        row.entrants.append(own)
        rounds.show_notice(tx, row)
    if army:
        _check_army(saving.load(row.terms, Terms), army)
        own.army = saving.dump(army)
    return leagues.league_of(tx, league, row.server)


def leave(tx: Transaction, caller: Caller, league: int, status: LeagueStatus) -> None:
    """`status` is the league's as the member knew it: leaving a running one is asked about."""
    row = _acted_on(tx, caller, league, status)
    _take_out(tx, row, _playing(row, caller.member, caller.name), "{gone} leaves the league.")


def member_gone(tx: Transaction, server: int, league: int, member: int) -> None:
    """Drop somebody who turns out to have left the server."""
    row = leagues.lock(tx, league, server)
    if row.status == "live" and (gone := _entrant_of(row, member)) and not gone.dropped:
        _take_out(tx, row, gone, "{gone} has left the server, and so the league.")


def forget(tx: Transaction, member: int, name: str) -> int:
    """Take a member out of every league, and leave `name` in their place. Returns how many."""
    theirs = select(LeagueRow.id, LeagueRow.server).join(EntrantRow).filter_by(member=member)
    found = tx.session.execute(theirs.order_by(LeagueRow.id)).all()
    for league, server in found:
        row = leagues.lock(tx, league, server)
        if gone := _entrant_of(row, member):
            gone.member, gone.name, gone.army = None, name, None
            rounds.show_notice(tx, row)
            if row.status != "over" and not gone.dropped:
                _take_out(tx, row, gone, "An entrant has left Warpost, and so the league.")
    return len(found)


def start(tx: Transaction, organiser: Caller, league: int) -> League:
    """The seeds are drawn by lot."""
    row = _acted_on(tx, organiser, league, "open")
    if (size := len(row.entrants)) < 2:
        raise Denied(f"{row.name} has {count(size, 'entrant')}, and needs two to start.")
    drawn = sorted(row.entrants, key=lambda each: each.seed)
    random.Random(tx.unforeseeable(f"seeds:{league}")).shuffle(drawn)
    for seed, each in enumerate(drawn, 1):
        each.seed = seed
    row.status, row.rounds = "live", rounds_for(row.format, size, row.rounds)
    rounds.show_notice(tx, row)
    rounds.advance(tx, row)
    return leagues.league_of(tx, league, row.server)


def drop(tx: Transaction, organiser: Caller, league: int, member: int) -> None:
    row = _acted_on(tx, organiser, league, "open", "live")
    gone = _playing(row, member, "That member")
    _take_out(tx, row, gone, "{organiser} drops {gone}.", organiser=organiser)


def replace_entrant(
    tx: Transaction, organiser: Caller, league: int, member: int, newcomer: Player
) -> None:
    """The newcomer takes over the place, with its army, its results and its games."""
    row = _acted_on(tx, organiser, league, "open", "live")
    if not (place := _entrant_of(row, member)):
        raise Denied(f"That member is not in {row.name}.")
    if newcomer.member == organiser.member:
        raise Denied("An organiser cannot give themselves a place. Ask another.")
    if (held := _entrant_of(row, newcomer.member)) and not (held is place and place.dropped):
        raise Denied(f"{newcomer.name} is in {row.name} already.")
    told = "{organiser} takes {old} back in." if held else "{organiser} replaces {old} with {new}."
    rounds.remark(tx, row, told, organiser=organiser, old=place, new=newcomer)
    place.member, place.name, place.dropped = newcomer.member, newcomer.name, False
    rounds.show_notice(tx, row)
    for fixture in leagues.season_of(tx, row).undecided:
        if fixture.game and place.seed in fixture.seeds:
            side = SIDES[fixture.seeds.index(place.seed)]
            moderation.reseat(tx, organiser, fixture.game, side, newcomer)


def correct(tx: Transaction, organiser: Caller, league: int, game: int, winner: Winner) -> None:
    """Change a game's result for the league. Its record stays, and it leaves the ladder."""
    row = _acted_on(tx, organiser, league, "live", "over")
    before = leagues.season_of(tx, row)
    if not (fixture := next((each for each in before.fixtures if each.game == game), None)):
        raise Denied(f"Game {game} does not count in {row.name}.")
    west, east = (rounds.entrant(row, seed) for seed in fixture.seeds)
    if organiser.member in (west.member, east.member):
        raise Denied("You cannot correct your own game. Ask another organiser.")
    if not fixture.result:
        raise Denied(f"Game {game} is not over, so it has no result to correct.", "end a game")
    if fixture.result == winner:
        raise Denied(f"That is game {game}'s result already.")
    rounds.fixture_row(tx, row, fixture).ruling, tx.lock(game).rated = winner, False
    told = f"{{organiser}} corrects game {game}: {RESULTS[winner]}."
    rounds.remark(tx, row, told, organiser=organiser, west=west, east=east)
    if row.format == "knockout":
        _redraw(tx, row, before, fixture)
    if row.status == "over" and leagues.season_of(tx, row).winner() != before.winner():
        rounds.close(tx, row)
    rounds.advance(tx, row)


def end(tx: Transaction, organiser: Caller, league: int) -> None:
    row = _acted_on(tx, organiser, league, "open", "live")
    rounds.remark(tx, row, "{organiser} ends the league.", organiser=organiser)
    rounds.close(tx, row)


def check_status(league: League | LeagueRow, *allowed: LeagueStatus) -> None:
    if league.status not in allowed:
        raise Denied(f"{league.name} {NOT_NOW[league.status]}.")


def _make_room(tx: Transaction, server: int, channel_is_gone: Callable[[int], bool]) -> None:
    """A private league whose channel is gone gives way, since no organiser can see it to end it."""
    unfinished = select(LeagueRow).filter_by(server=server).where(LeagueRow.status != "over")
    going = tx.session.scalars(unfinished.order_by(LeagueRow.id)).all()
    if len(going) < LEAGUES_OF_A_SERVER:
        return
    stranded = [row for row in going if not row.was_public and channel_is_gone(row.channel)]
    if not stranded:
        most = f"This server has {count(len(going), 'league')}, which is the most."
        raise Denied(most, "end a league")
    rounds.close(tx, leagues.lock(tx, stranded[0].id, server))


def _check_army(terms: Terms, army: Army) -> None:
    """It has to fit both sides, since the sides change.

    A challenge flags an army that claims far too little, and leaves it to the opponent to decline.
    Nobody can decline a league's game, so here such an army is held to the formula's price.
    """
    for side in SIDES:
        starting.check_takes(terms, side, army)
    if warning := appraise(army, [terms.scenario]).warning:
        by_formula = setup.with_house(terms.scenario, {PRICES.key: "formula"})
        if not starting.if_it_fits(army, replace(terms, scenario=by_formula), "west"):
            raise Denied(f"{army.name} is too strong for this league. {warning}")


def _redraw(tx: Transaction, row: LeagueRow, before: Season, corrected: Fixture) -> None:
    """Bring a knockout into line with a correction, unless a later game has been won on it."""
    number, board = corrected.round, corrected.board
    season = leagues.season_of(tx, row).up_to(number)
    games = season.pairing(number, board)
    if number == before.round:
        if not season.is_tied(games):
            rounds.call_off(tx, row, [each for each in games[season.legs :] if not each.result])
        return
    if (through := season.through(games)) == before.through(before.pairing(number, board)):
        return
    later = before.pairing(number + 1, board // 2)
    played_on = before.round > number + 1 or any(each.result for each in later if each.game)
    if played_on or row.status == "over":
        raise Denied("Whoever went through has played on, so that result has to stand.")
    rounds.call_off(tx, row, later)
    rounds.add_fixtures(tx, row, (f for f in pairing.next_round(season) if f.board == board // 2))
    rounds.remark(tx, row, "So {winner} goes through.", winner=rounds.entrant(row, through))


def _take_out(tx: Transaction, row: LeagueRow, gone: EntrantRow, told: str, **by: Caller) -> None:
    """Before the start, only an organiser's doing is announced, since the notice shows the rest."""
    if by or row.status == "live":
        rounds.remark(tx, row, told, gone=gone, **by)
    if row.status == "open":
        row.entrants.remove(gone)
        rounds.show_notice(tx, row)
    else:
        gone.dropped = True
        rounds.advance(tx, row)


def _acted_on(tx: Transaction, caller: Caller, league: int, *allowed: LeagueStatus) -> LeagueRow:
    row = leagues.lock(tx, league, caller.server)
    tx.reject_repeat(caller)
    check_status(row, *allowed)
    return row


def _entrant_of(row: LeagueRow, member: int) -> EntrantRow | None:
    return next((each for each in row.entrants if each.member == member), None)


def _playing(row: LeagueRow, member: int, name: str) -> EntrantRow:
    if not (found := _entrant_of(row, member)) or found.dropped:
        raise Denied(f"{name} is not in {row.name}.")
    return found
