"""The words of a league: its notice, its rounds and its table, and what its picture shows."""

from collections.abc import Iterator

from bot.messages.listings import terms_words
from bot.messages.text import cut, moment, verbatim
from engine.core.prose import count, listed
from engine.league.season import DRAW, TIE_BREAKS, WIN, LeagueFormat, Pairing, Placing, Season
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
    "A tie is replayed once. If it is still tied then, or at the deadline, the better seed goes on."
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
        yield from _round(league, news.round, told=False)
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
    season, rounds = league.season, []
    known: list[int | None] = []
    for number in range(1, season.rounds + 1):
        boards = {each[0].board: each for each in season.pairings(number)}
        slots: list[Line | None] = []
        through: list[int | None] = []
        for board in range(2 ** (season.rounds - number)):
            games = boards.get(board, ())
            seeds = known[2 * board : 2 * board + 2] or [*(games[0].seeds if games else ()), None]
            through.append(won := _through(league, games))
            slots += [
                Line(league.entrants[s].name, s, out=won not in (None, s), ahead=won == s)
                if s
                else (BYE if games else None)
                for s in [*seeds, None][:2]
            ]
        rounds.append(Round(round_name(season, number), slots))
        known = through
    return rounds[max(min(season.round - 1, season.rounds - ROUNDS_DRAWN), 0) :]


def _through(league: League, games: Pairing) -> int | None:
    """Who has won a knockout's pairing, once that is settled."""
    season = league.season
    if not games or not all(each.result for each in games):
        return None
    going_on = league.status == "live" and games[0].round == season.round
    awaits_replay = going_on and len(games) == season.legs and season.is_tied(games)
    return None if awaits_replay else season.through(games)


def _name(league: League, seed: int) -> str:
    return verbatim(league.entrants[seed].name)


def _verdict(league: League) -> str:
    winner = league.season.winner()
    return f"**{_name(league, winner)} wins the league!**" if winner else "It has no winner."


def _deadline(league: League) -> Iterator[str]:
    if league.deadline:
        yield f"The round ends {moment(league.deadline)}. A game then goes to whoever leads."


def _placing(league: League, place: int, row: Placing) -> str:
    record = f"{row.won}–{row.drawn}–{row.lost}" + (f", {count(row.byes, 'bye')}" * bool(row.byes))
    out = " · dropped out" * (row.seed in league.season.dropped)
    name = _name(league, row.seed)
    return f"`{place:2}` {name} · **{row.points}** · {record} · {row.opposition}{out}"


def _round(league: League, number: int, *, told: bool = True) -> Iterator[str]:
    pairings = league.season.pairings(number)
    yield from (_pairing(league, games, told=told) for games in pairings if games[0].east)
    byes = (games[0].west for games in pairings if not games[0].east)
    yield from (f"- {_name(league, seed)} has a bye" for seed in byes)


def _pairing(league: League, games: Pairing, *, told: bool = True) -> str:
    """Who meets whom, west first, and if it is to be `told`, how each of their games stands."""
    names = [_name(league, seed) for seed in games[0].seeds]
    notes = []
    for game in games if told or not league.season.dropped.isdisjoint(games[0].seeds) else ():
        if game.result in ("west", "east"):
            winner = _name(league, game.seeds[game.result == "east"])
            notes.append(
                f"{winner} won game {game.game}" if game.game else f"walkover for {winner}"
            )
        elif game.game:
            notes.append(f"game {game.game} {'was drawn' if game.result else 'is on'}")
        else:
            notes.append("not played" if game.result or league.status == "over" else "opening soon")
    if told and league.season.format == "knockout" and (won := _through(league, games)):
        names = [
            f"**{_name(league, s)}**" if s == won else _name(league, s) for s in games[0].seeds
        ]
    return f"- {' v '.join(names)}" + (f": {', '.join(dict.fromkeys(notes))}" if notes else "")
