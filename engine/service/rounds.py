"""Runs a league that has started: pairs its rounds, opens their games, and ends them.

A game that ends only sets the league's timer. `advance` then does whatever the fixtures call for,
with the league locked, so it can be run at any time and any number of times.
"""

from collections.abc import Iterable

from msgspec.structs import replace
from sqlalchemy import func, select

from engine.core.army import Army
from engine.core.orders import Finish
from engine.core.refusals import BadSetup
from engine.core.sides import SIDES, Side, Winner, other, player
from engine.core.victory import score_of
from engine.formats import saving
from engine.league import pairing
from engine.league.season import Fixture, Season
from engine.scattering import scattered
from engine.service import follows, starting
from engine.service.clocks import DAY, MINUTE, in_words
from engine.service.match import Match, is_cut_off
from engine.service.starting import Offer, Player
from engine.store import leagues, outbox, timers
from engine.store.games import Game, Terms
from engine.store.posts import LeagueNews, LeagueNotice
from engine.store.tables import EntrantRow, FixtureRow, GameRow, LeagueRow
from engine.store.transaction import Caller, Transaction

# A server's leagues open so many games in so many seconds. Discord is said to allow a channel five
# messages in five seconds, and a server fifty new threads in five minutes. The time is just short
# of the usual sweep's, or every second sweep would come a moment too early.
GAMES_AT_ONCE, BETWEEN_OPENINGS = 4, 28
LAST_CALL = DAY  # so long before its deadline, a game's players are reminded of it
SPARE_LAYOUT = "league"  # the seed of scattered terrain that is tried before a league opens

Person = Caller | Player | EntrantRow


def hear_ending(tx: Transaction, game: GameRow) -> None:
    if game.league:
        timers.set_timer(tx, tx.session.get_one(LeagueRow, game.league), "league", tx.now)


def timer_is_due(tx: Transaction, league: int) -> None:
    advance(tx, _locked(tx, league))


def after_restore(tx: Transaction, league: int) -> None:
    """Its notice and its news may tell of what came after the backup."""
    row = _locked(tx, league)
    if row.status == "open":
        now = "Its notice shows who is in. If you are not, join again."
    else:
        now = f"It goes on from round {leagues.season_of(tx, row).round}."
    remark(tx, row, f"The league was restored from a backup. {now}")
    show_notice(tx, row)


def after_roll_call(tx: Transaction, game: int) -> None:
    """Each day, and at the deadline, the bot looks whether a game's players are in the server.

    A game that is still on at the deadline goes to whoever leads. One that nobody could play just
    then, being paused or cut off, gets another day.
    """
    row = tx.lock(game)
    league = tx.session.get_one(LeagueRow, row.league)
    left = (leagues.deadline_of(tx, league) or tx.now) - tx.now
    if left > LAST_CALL:
        wait = min(left - LAST_CALL, DAY)
    elif left > 0:
        wait = left
        if tx.now + left - row.created > LAST_CALL:  # else its first post has just said so
            _remind(tx, row, left)
    elif not league.round_lasts or row.paused or is_cut_off(row):
        wait = DAY
    else:
        adjudicate(tx, row, "The league's round reached its deadline")
        return
    timers.set_timer(tx, row, "roll call", tx.now + wait)


def adjudicate(tx: Transaction, row: GameRow, why: str) -> None:
    """Give an unfinished game to whoever leads."""
    leader = score_of(Game.of(row).state).leader
    how = f"{player(leader)} was leading" if leader else "nobody was leading"
    finish(tx, row.id, leader or "draw", f"{why}, and {how}.")


def finish(tx: Transaction, game: int | None, winner: Winner, story: str) -> None:
    """End a game from outside, if it is being played. It is then unrated."""
    if game and (row := tx.lock(game)).status == "live":
        match, row.rated = Match(tx, row, f"league:{game}:{row.version}"), False
        match.give("moderators", [Finish(winner, story)])
        match.save()


def advance(tx: Transaction, row: LeagueRow) -> None:
    """Settle what needs no game, and then open games, pair the next round or name the winner."""
    just_paired = False
    while row.status == "live":
        season = _settled(tx, row)
        if season.undecided and just_paired:
            # Its games open at the next sweep, and so below its announcement.
            timers.set_timer(tx, row, "league", tx.now)
            return
        if season.undecided:
            _open_games(tx, row, season)
            return
        if season.has_another_round:
            _pair(tx, row, season)
            just_paired = True
        else:
            close(tx, row)


def close(tx: Transaction, row: LeagueRow) -> None:
    """Any game that is still being played goes on by itself, and no longer counts."""
    for fixture in leagues.season_of(tx, row).undecided:
        if fixture.game:
            fixture_row(tx, row, fixture).game = None
            (game := tx.lock(fixture.game)).league = None
            timers.set_timer(tx, game, "roll call", None)
    row.status = "over"
    timers.set_timer(tx, row, "round", None)
    announce(tx, row, LeagueNews(league=row.id, final=True))
    follows.forget_league(tx, row)
    show_notice(tx, row)


def call_off(tx: Transaction, row: LeagueRow, fixtures: Iterable[Fixture]) -> None:
    for fixture in fixtures:
        finish(tx, fixture.game, "draw", "It is called off, since a league result was corrected.")
        tx.session.delete(fixture_row(tx, row, fixture))
    tx.session.flush()  # others may take their places


def add_fixtures(tx: Transaction, row: LeagueRow, fixtures: Iterable[Fixture]) -> None:
    for number, board, leg, west, east, result, _ in fixtures:
        place = {"league": row.id, "round": number, "board": board, "leg": leg}
        tx.session.add(FixtureRow(**place, west=west, east=east, ruling=result))


def fixture_row(tx: Transaction, row: LeagueRow, fixture: Fixture) -> FixtureRow:
    return tx.session.get_one(FixtureRow, (row.id, fixture.round, fixture.board, fixture.leg))


def entrant(row: LeagueRow, seed: int | None) -> EntrantRow:
    return next(each for each in row.entrants if each.seed == seed)


def announce(tx: Transaction, row: LeagueRow, news: LeagueNews) -> None:
    for channel in dict.fromkeys([row.channel, *follows.of_league(tx, row)]):
        outbox.announce(tx, row.server, replace(news, channel=channel))


def remark(tx: Transaction, row: LeagueRow, text: str, **people: Person) -> None:
    """Announce a sentence, in which each `{key}` stands for the name of one of the `people`."""
    shown = leagues.shown_names(row)
    named = tuple(
        (each.member, shown[each.seed] if isinstance(each, EntrantRow) else each.name)
        for each in people.values()
    )
    numbered = text.format_map({key: f"{{{place}}}" for place, key in enumerate(people)})
    announce(tx, row, LeagueNews(league=row.id, text=numbered, named=named))


def show_notice(tx: Transaction, row: LeagueRow) -> None:
    """Each of these shows the league as it then is, so one behind the one under way is enough."""
    notice = LeagueNotice(league=row.id)
    if outbox.waiting(tx, outbox.lane_of(None, notice)) < 2:
        outbox.announce(tx, row.server, notice)


def _locked(tx: Transaction, league: int) -> LeagueRow:
    server = tx.session.scalars(select(LeagueRow.server).filter_by(id=league)).one()
    return leagues.lock(tx, league, server)


def _remind(tx: Transaction, row: GameRow, left: float) -> None:
    match = Match(tx, row, "")
    standing = score_of(match.state).words or "While the sides are deploying, nobody does."
    match.say(
        f"The league's round ends in {in_words(max(left, MINUTE))}",
        f"This game then goes to whoever leads. {standing}",
    )
    match.save(ping=True)


def _pair(tx: Transaction, row: LeagueRow, season: Season) -> None:
    add_fixtures(tx, row, pairing.next_round(season))
    timers.set_timer(tx, row, "round", tx.now + row.round_lasts if row.round_lasts else None)
    announce(tx, row, LeagueNews(league=row.id, round=season.round + 1))


def _settled(tx: Transaction, row: LeagueRow) -> Season:
    """The season after its walkovers, and with its replays. Past the deadline no game opens."""
    _give_walkovers(tx, row, leagues.season_of(tx, row))
    season = leagues.season_of(tx, row)
    if row.round_lasts and not leagues.deadline_of(tx, row):
        for unopened in (each for each in season.undecided if not each.game):
            fixture_row(tx, row, unopened).ruling = "draw"
    else:
        _replay_ties(tx, row, season)
    return leagues.season_of(tx, row)


def _give_walkovers(tx: Transaction, row: LeagueRow, season: Season) -> None:
    for fixture in season.undecided:
        gone = [s for s, seed in zip(SIDES, fixture.seeds, strict=True) if seed in season.dropped]
        if gone:
            winner: Winner = "draw" if gone[1:] else other(gone[0])
            finish(tx, fixture.game, winner, f"{player(gone[0])} is out of the league.")
            if not fixture.game:
                fixture_row(tx, row, fixture).ruling = winner


def _replay_ties(tx: Transaction, row: LeagueRow, season: Season) -> None:
    for games in filter(season.needs_replay, season.pairings(season.round)):
        add_fixtures(tx, row, [pairing.return_game(games)])
        west, east = (entrant(row, seed) for seed in games[0].seeds)
        told = "{west} and {east} are level, so they play one more game with the sides swapped."
        remark(tx, row, told, west=west, east=east)


def _open_games(tx: Transaction, row: LeagueRow, season: Season) -> None:
    if not (unopened := [each for each in season.undecided if not each.game]):
        return
    lately = select(func.count()).where(GameRow.server == row.server, GameRow.league.is_not(None))
    opened = tx.session.scalar(lately.where(GameRow.created > tx.now - BETWEEN_OPENINGS)) or 0
    due = unopened[: max(GAMES_AT_ONCE - opened, 0)]
    offers = [_offer(row, fixture) for fixture in due]
    for _, offer in offers:  # all before any game takes a number, which PostgreSQL never gives back
        starting.check_offer(offer)
    deadline = leagues.deadline_of(tx, row)
    about = [f"A game of {row.name}, round {season.round}"]
    if deadline:
        left = in_words(max(deadline - tx.now, MINUTE))
        about.append(f"In {left} it goes to whoever leads, if unfinished.")
    for fixture, (west, offer) in zip(due, offers, strict=True):
        game = starting.new_game(tx, row.server, west, offer)
        game.league, game.was_public, game.challenged = row.id, row.was_public, False
        starting.begin(tx, game, f"start:{game.id}", *about)
        timers.set_timer(tx, game, "roll call", tx.now)
        fixture_row(tx, row, fixture).game = game.id
    if len(due) < len(unopened):
        timers.set_timer(tx, row, "league", tx.now + BETWEEN_OPENINGS)


def _offer(row: LeagueRow, fixture: Fixture) -> tuple[Player, Offer]:
    """An army that an upgrade has made illegal gives way to the usual one, and stops nothing."""
    terms = saving.load(row.terms, Terms)

    def seated(side: Side, seed: int | None) -> tuple[Player, Army | None]:
        each = entrant(row, seed)
        assert each.member
        own = starting.if_it_fits(saving.load(each.army, Army) if each.army else None, terms, side)
        return Player(each.member, each.name), own

    (west, army), east = seated("west", fixture.west), seated("east", fixture.east)
    layout = _layout(terms, f"{row.id}:{row.created}:{fixture.round}")
    return west, Offer(terms, row.channel, row.channel, "west", army, *east, layout)


def _layout(terms: Terms, seed: str) -> str:
    """A round's games all have the same terrain. On a crowded table, a seed may find no room."""
    try:
        scattered(terms.scenario, seed)
    except BadSetup:
        return SPARE_LAYOUT
    return seed
