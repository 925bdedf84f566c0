"""The words of a challenge and its terms, and of lists of games and ratings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bot.messages.text import cut, moment, plain
from engine.content.resizing import size_suggested
from engine.core.scenario import House
from engine.core.sides import SIDES, Side, look_of, other
from engine.service.challenges import CLOSED, LAPSE
from engine.service.clocks import exactly
from engine.service.ladder import LadderRow
from engine.store.games import Game


def clock_words(clock: int) -> str:
    return f"{exactly(clock)} a turn" if clock else "no time limit"


def house_words(house: House) -> str:
    return plain(", ".join(f"{key} = {value}" for key, value in house.items()))


ROWS_SHOWN = 20


def challenge_footer(game: Game) -> str:
    return f"-# Game {game.id}"


def challenge_text(game: Game) -> str:
    terms, invited = game.terms, game.seats[other(game.challenger)]
    opponent = f"<@{invited.member}>" if invited.member else "anyone"
    opponent = opponent if game.status == "open" or not invited.name else plain(invited.name)
    clock, house = clock_words(terms.clock), house_words(terms.scenario.house)
    lines = [
        f"⚔️ **{plain(game.seats[game.challenger].name)}** challenges {opponent} "
        f"to **{plain(game.title)}**.",
        cut(plain(terms.scenario.about), 500),
        *(_seat(game, side) for side in SIDES),
        _size(game),
        f"{clock.capitalize()}{' · quick' if terms.quick else ''} · {house}",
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


def _seat(game: Game, side: Side) -> str:
    seat = game.seats[side]
    name = plain(seat.name or "whoever accepts")
    if not (army := seat.army):
        return f"**{side.capitalize()}:** {name}"
    points = f", {army.points:,} points" if army.points else ""
    return f"**{side.capitalize()}:** {name}, with {cut(plain(army.name), 200)}{points}"


def _size(game: Game) -> str:
    scenario = game.terms.scenario
    size = size_suggested(scenario, game.seats[game.challenger].army)
    if not size or game.status != "open":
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
