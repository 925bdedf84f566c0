"""The words of a league: its notice, its rounds and its table, and what its picture shows."""

from collections.abc import Iterator

from bot.messages.listings import terms_words
from bot.messages.text import cut, moment, verbatim
from engine.core.prose import count, listed
from engine.core.sides import SIDES
from engine.league.season import (
    DRAW,
    TIE_BREAKS,
    WIN,
    Fixture,
    LeagueFormat,
    Pairing,
    Placing,
    Season,
)
from engine.service.clocks import exactly
from engine.store.leagues import League
from engine.store.posts import LeagueNews
from render.league import BYE, ROUNDS_DRAWN, Line, Round

FORMATS: dict[LeagueFormat, str] = {
    "round-robin": "a round robin, in which everybody meets everybody",
    "swiss": "a Swiss league, in which you meet those on a score like yours",
    "knockout": "a knockout",
}
COLUMNS = {
    "Won": "won", "Drawn": "drawn", "Lost": "lost",
    "Byes": "byes", "Opp.": "opposition", "Points": "points",
}  # fmt: skip
NAMES_ROOM = 900  # characters, in a notice
LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
LEVEL = (
    "The numbers are the seeds, drawn by lot. A tie is replayed once. If it is still tied then, or "
    "at the deadline, the better seed goes on."
)


def title(league: League) -> str:
    return f"🏆 **{verbatim(league.name)}**"


def notice_text(league: League) -> str:
    terms, season = league.terms, league.season
    rules = [
        count(season.rounds, "round") if season.rounds else "",
        "two games a pairing, one on each side" if season.legs == 2 else "",
        f"{exactly(league.round_lasts)} a round" if league.round_lasts else "",
        cut(terms_words(terms), 450),
    ]
    entrants = cut(listed(_name(league, seed) for seed in league.entrants), NAMES_ROOM)
    status = {
        "open": "Armies stay sealed until they meet. An organiser begins it with /league start.",
        "live": "**It has started.** /league table shows how it stands.",
        "over": "**It is over.** /league table shows how it ended.",
    }
    lines = [
        f"{title(league)} is {FORMATS[season.format]}. "
        f"It plays **{verbatim(terms.scenario.name)}**.",
        " · ".join(filter(None, rules)),
        f"**{count(season.size, 'entrant')}:** {entrants}" if entrants else "No entrants yet.",
        status[league.status],
    ]
    return "\n".join(lines)


def news_lines(league: League, news: LeagueNews) -> Iterator[str]:
    season = league.season
    if news.text:
        yield f"{title(league)} · {news.text.format(*(verbatim(n) for _, n in news.named))}"
        return
    if news.final:
        yield f"{title(league)} · {_verdict(league)}"
    else:
        yield f"{title(league)} · **{round_name(season, news.round)}**"
        yield from _round(league, news.round, results=False)
        yield from _deadline(league) if news.round == season.round else ()
    if last := season.pairings(news.round - 1 if news.round else season.round):
        yield f"**Results: {round_name(season, last[0][0].round).lower()}**"
        yield from (_pairing(league, each) for each in last if each[0].east)


def table_lines(league: League) -> Iterator[str]:
    season = league.season
    if not season.round:
        yield notice_text(league)
        if len(listed(names := [_name(league, seed) for seed in league.entrants])) > NAMES_ROOM:
            yield from (f"- {name}" for name in names)
        return
    state = _verdict(league) if league.status == "over" else round_name(season, season.round)
    yield f"{title(league)} · {state}"
    if season.format != "knockout":
        yield "**Points** · won–drawn–lost · opponents' points"
        yield from (_placing(league, place, row) for place, row in enumerate(season.table(), 1))
    for number in range(1 if season.format == "knockout" else season.round, season.round + 1):
        yield f"**{round_name(season, number)}**"
        yield from _round(league, number)
    yield from _deadline(league)
    points = f"A win is {WIN}, a draw {DRAW} and a bye {season.bye_points}"
    yield f"-# {LEVEL}" if season.format == "knockout" else f"-# {points}. Ties go by {TIE_BREAKS}."


def round_name(season: Season, number: int) -> str:
    left = season.rounds - number
    if season.format == "knockout":
        return LAST_ROUNDS[left] if left < len(LAST_ROUNDS) else f"Last {2 ** (left + 1)}"
    return f"Round {number} of {season.rounds}"


def table_drawn(league: League, season: Season) -> tuple[list[str], list[Line], str]:
    """Its headings, its lines and its key. Byes are shown where they are worth points."""
    leader, table, columns = season.winner(), season.table(), dict(COLUMNS)
    if not (season.bye_points and any(row.byes for row in table)):
        del columns["Byes"]
    lines = [
        Line(
            league.entrants[row.seed].name,
            row.seed,
            tuple(getattr(row, field) for field in columns.values()),
            out=row.seed in season.dropped,
            ahead=row.seed == leader,
        )
        for row in table
    ]
    when = f"{'During' if season.undecided else 'After'} round {season.round} of {season.rounds}"
    return list(columns), lines, f"{when}. Opp. is opponents' points, the first tie-break."


def bracket_drawn(league: League) -> list[Round]:
    """Each round from the earliest that there is room for, with all who are known to be in it."""
    season = league.season
    first = max(min(season.round, season.rounds - ROUNDS_DRAWN + 1), 1)
    return [
        Round(round_name(season, number), list(_slots(league, number)))
        for number in range(first, season.rounds + 1)
    ]


def _slots(league: League, number: int) -> Iterator[Line | None]:
    """The two places of each board. After the first round, each is won on a board before it."""
    season = league.season
    for board in range(2 ** (season.rounds - number)):
        games = season.pairing(number, board)
        if number == 1:
            seeds = [games[0].west, games[0].east]
        else:
            seeds = [_through(league, season.pairing(number - 1, 2 * board + n)) for n in (0, 1)]
        won = _through(league, games)
        for seed in seeds:
            if seed:
                name, out = league.entrants[seed].name, won not in (None, seed)
                yield Line(name, seed, out=out, ahead=seed == won)
            else:
                yield BYE if number == 1 else None


def _through(league: League, games: Pairing) -> int | None:
    """Who has won a knockout's pairing, once that is settled."""
    season = league.season
    if season.format != "knockout" or not games or not all(each.result for each in games):
        return None
    going_on = league.status == "live" and games[0].round == season.round
    return None if going_on and season.needs_replay(games) else season.through(games)


def _name(league: League, seed: int) -> str:
    return verbatim(league.entrants[seed].name)


def _verdict(league: League) -> str:
    winner = league.season.winner()
    return f"**{_name(league, winner)} wins the league!**" if winner else "It has no winner."


def _deadline(league: League) -> Iterator[str]:
    if league.deadline:
        yield f"The round ends {moment(league.deadline)}. A game then goes to whoever leads."


def _placing(league: League, place: int, row: Placing) -> str:
    byes = f", {count(row.byes, 'bye')}" if row.byes else ""
    record = f"{row.won}–{row.drawn}–{row.lost}{byes}"
    out = " · dropped out" if row.seed in league.season.dropped else ""
    name = _name(league, row.seed)
    return f"`{place:2}` {name} · **{row.points}** · {record} · {row.opposition}{out}"


def _round(league: League, number: int, *, results: bool = True) -> Iterator[str]:
    season = league.season
    pairings = season.pairings(number)
    yield from (_pairing(league, games, results=results) for games in pairings if games[0].east)
    for bye in (games[0] for games in pairings if not games[0].east):
        if season.format == "knockout" or bye.west not in season.dropped:
            yield f"- {_seeded(league, bye.west)} has a bye"


def _pairing(league: League, games: Pairing, *, results: bool = True) -> str:
    """Who meets whom, west first. A walkover is told even where `results` are not."""
    seeds = games[0].seeds
    won = _through(league, games) if results else None
    line = "- " + " v ".join(_seeded(league, seed, bold=seed == won) for seed in seeds)
    if not results and league.season.dropped.isdisjoint(seeds):
        return line
    return f"{line}: {', '.join(dict.fromkeys(_standing(league, game) for game in games))}"


def _seeded(league: League, seed: int, *, bold: bool = False) -> str:
    """A name and, in a knockout, where it may settle a tie, its seed."""
    name = f"**{_name(league, seed)}**" if bold else _name(league, seed)
    return f"`{seed}` {name}" if league.season.format == "knockout" else name


def _standing(league: League, game: Fixture) -> str:
    if game.result in SIDES:
        winner = _name(league, game.seeds[SIDES.index(game.result)])
        return f"{winner} won game {game.game}" if game.game else f"walkover for {winner}"
    if game.game:
        return f"game {game.game} {'was drawn' if game.result else 'is on'}"
    if league.status == "over" and not game.result:
        return "unfinished"
    return "not played" if game.result else "opening soon"
