"""The words of a challenge and its terms, and of lists of games and ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bot.messages.text import cut, moment, plain
from engine.content.reports import Appraisal, appraise
from engine.content.resizing import size_suggested
from engine.core.army import Army
from engine.core.scenario import TERRAIN, House
from engine.core.sides import SIDES, Side, look_of, other
from engine.service.challenges import CLOSED, LAPSE
from engine.service.clocks import exactly
from engine.service.ladder import Career, LadderRow
from engine.store.games import Game, GameHeading, Terms


def clock_words(clock: int) -> str:
    return f"{exactly(clock)} a turn" if clock else "no time limit"


def house_words(house: House) -> str:
    """Without `terrain = none`, which would belie a table that has terrain of its own."""
    told = (rule for rule in house.items() if rule != (TERRAIN.key, TERRAIN.default))
    return plain(", ".join(f"{key} = {value}" for key, value in told))


ROWS_SHOWN = 20
RECENT_GAMES = 5


def challenge_footer(game: Game) -> str:
    return f"-# Game {game.id}"


def terms_words(terms: Terms) -> str:
    words = (
        clock_words(terms.clock).capitalize(),
        "quick" * terms.quick,
        "unrated" * (not terms.rated),
        house_words(terms.scenario.house),
    )
    return " · ".join(filter(None, words))


def invited(game: Game) -> list[int]:
    """The members whom an open challenge is put to."""
    sides = SIDES if game.arranged else [other(game.challenger)]
    members = (game.seats[side].member for side in sides)
    return [member for member in members if member and game.status == "open"]


def challenge_text(game: Game) -> str:
    """It prices the armies, which is offloaded."""
    terms, title = game.terms, f"**{plain(game.title)}**"
    first, second = (_called(game, side) for side in (game.challenger, other(game.challenger)))
    lines = [
        f"⚔️ An organiser has arranged a game of {title} between {first} and {second}."
        if game.arranged
        else f"⚔️ **{first}** challenges {second} to {title}.",
        cut(plain(terms.scenario.about), 500),
        *(_seat(game, side) for side in SIDES),
        _size(game),
        terms_words(terms),
        _outcome(game),
        challenge_footer(game),
    ]
    return "\n".join(filter(None, lines))


def link(game: Game, message: int | None = None) -> str:
    if game.status == "open" or not game.thread:
        channel, message = game.lobby, game.challenge_message
    else:
        channel = game.thread
    if message is None:
        return f"<#{channel}>"
    return f"https://discord.com/channels/{game.server}/{channel}/{message}"


def game_line(game: Game, reader: int, ballots: Mapping[int, int | None]) -> str:
    west, east = (plain(name or "anyone") for name in game.names)
    title = f"**{game.id}** · {plain(game.title)} · {west} v {east}"
    return f"{title} · {_standing(game, reader)} · {link(game, ballots.get(game.id))}"


def result_line(game: GameHeading) -> str:
    west, east = names = [plain(name) for name in game.names]
    result = "drawn" if game.winner == "draw" else f"{names[game.winner == 'east']} won"
    thread = f" · <#{game.thread}>" if game.thread else ""
    when = moment(game.ended or 0)
    return f"**{game.id}** · {plain(game.title)} · {west} v {east} · {result} {when}{thread}"


def results_page(games: Sequence[GameHeading], page: int) -> Iterator[str]:
    """A page past the last gives the last."""
    pages = -(-len(games) // ROWS_SHOWN)
    page = min(page, pages)
    yield from map(result_line, games[(page - 1) * ROWS_SHOWN : page * ROWS_SHOWN])
    if not games:
        yield "There are no finished games to show."
    elif pages > 1:
        yield f"-# Page {page} of {pages}. The option `page` turns to another."


def career_lines(name: str, career: Career) -> Iterator[str]:
    def outcome(game: GameHeading) -> str:
        own = SIDES[game.audience.players.index(career.member)]
        return "drawn" if game.winner == "draw" else "won" if game.winner == own else "lost"

    tally = Counter(map(outcome, career.games))
    record = f"won {tally['won']}, drawn {tally['drawn']} and lost {tally['lost']}"
    yield f"**{plain(name)}** has {record}."
    ratings = [
        f"{rules.capitalize()}: **{row.rating}**, place {place} of {len(rows)} · "
        f"{row.won}–{row.drawn}–{row.lost} in rated games"
        for rules, rows in career.ladders.items()
        for place, row in enumerate(rows, 1)
        if row.member == career.member
    ]
    yield from ratings or ["No rating yet. One comes with the first rated game."]
    yield from map(result_line, career.games[:RECENT_GAMES])


def ladder_lines(ladders: Mapping[str, Sequence[LadderRow]], reader: int) -> Iterator[str]:
    if not ladders:
        yield "Nobody has finished a rated game here yet. /game new starts one."
    names = _ladder_names({row.member: row.name for rows in ladders.values() for row in rows})
    for rules, rows in ladders.items():
        yield f"**{rules.capitalize()}** · rating · won–drawn–lost"
        for place, row in enumerate(rows, 1):
            if place <= ROWS_SHOWN or row.member == reader:
                record = f"{row.won}–{row.drawn}–{row.lost}"
                yield f"`{place:2}` {names[row.member]} · **{row.rating}** · {record}"


def _ladder_names(names: Mapping[int, str]) -> dict[int, str]:
    """Namesakes are numbered, the oldest account first. A mention shows who each is."""
    namesakes: defaultdict[str, list[int]] = defaultdict(list)
    for member in sorted(names):
        namesakes[look_of(names[member])].append(member)
    return {
        member: plain(names[member]) + (f" ({number}, <@{member}>)" if members[1:] else "")
        for members in namesakes.values()
        for number, member in enumerate(members, 1)
    }


def _called(game: Game, side: Side) -> str:
    seat = game.seats[side]
    return f"<@{seat.member}>" if seat.member in invited(game) else plain(seat.name or "anyone")


def _seat(game: Game, side: Side) -> str:
    seat = game.seats[side]
    name = plain(seat.name or "whoever accepts")
    name += " (has accepted)" * (seat.accepted and game.status == "open")
    if not (army := seat.army):
        return f"**{side.capitalize()}:** {name}"
    current = game.status in ("open", "live")
    price = appraise(army, [game.terms.scenario]) if current else Appraisal(army.points, "")
    if game.terms.sealed and not game.saved_state:
        flag = "\n⚠️ It costs far more by the formula than it claims." * bool(price.warning)
        return f"**{side.capitalize()}:** {name}, with a sealed army{flag}"
    return f"**{side.capitalize()}:** {name}, with {cut(plain(army.name), 200)}{_cost(army, price)}"


def _cost(army: Army, price: Appraisal) -> str:
    if price.warning:
        return f"\n⚠️ {price.warning}"
    if army.points:
        by_formula = f" ({price.points:,} by the formula)" * (price.points != army.points)
        return f", {army.points:,} points{by_formula}"
    return f", {price.points:,} points by the formula" if army.squad and price.points else ""


def _size(game: Game) -> str:
    scenario = game.terms.scenario
    size = size_suggested(scenario, game.seats[game.challenger].army)
    if not size or game.status != "open" or game.terms.sealed:
        return ""
    return (
        f"Whoever accepts may bring up to {scenario.points:,} points. A challenge with the house "
        f"rule `points={size}` would hold both sides to this size."
    )


def _outcome(game: Game) -> str:
    thread = f" <#{game.thread}>" if game.thread else ""
    if game.status == "open":
        return f"It lapses {moment(game.created + LAPSE)}."
    if game.status == "live":
        return f"**The game is on.**{thread}"
    if game.winner is None:
        return f"**The challenge {CLOSED[game.status]}.**"
    if game.winner == "draw":
        return f"**It was a draw.**{thread}"
    return f"**{plain(game.seats[game.winner].name)} won.**{thread}"


def _standing(game: Game, reader: int) -> str:
    if game.stuck:
        return f"⚠️ {plain(game.stuck, game.names)}"
    if game.paused:
        return "paused"
    if game.waiting_for is None:
        return "challenge open"
    if game.waiting_for == "moderators":
        return "⚖️ ballot open"
    name = plain(game.seats[game.waiting_for].name)
    who = "**waiting for you**" if game.waits_for(reader) else f"waiting for {name}"
    return f"{who}, time runs out {moment(game.deadline)}" if game.deadline else who
