"""Ten ways in which one member can ask for a great deal of work, with the files in `heavy/`.

Each sets its games up in the database, and returns what the member then does again and again.
"""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from sqlalchemy import delete, insert, select, update

from bot.runtime.database import Database
from bot.runtime.jobs import imported
from engine.notation import parse
from engine.service import challenges, leagues, library, play, threads
from engine.store import games
from engine.store.games import Game
from engine.store.tables import EntryRow, GameRow, PostRow
from engine.store.transaction import Caller, Transaction
from tests.loopback.server import Asked, Server, buttons

FILES = Path(__file__).with_name("heavy")
PAUSE = 0.1  # seconds from the answers to the next requests
LINE, LINES = 101, 40  # orders in a line, and lines

Trouble = Callable[[], Awaitable[object]]


class Nuisance:
    """A member, with an accomplice to play against."""

    def __init__(self, server: Server, database: Database) -> None:
        self.server, self.database = server, database
        self.member, self.rival = server.member("Nuisance"), server.member("Accomplice")
        self.asked: list[Asked] = []

    def caller(self, member: int) -> Caller:
        return Caller(str(self.server.backend.snowflake()), self.server.id, member, f"No. {member}")

    async def keep(self, kind: str, name: str) -> str:
        value, _ = imported(kind, (FILES / f"{name}.toml").read_bytes(), "", [])
        return (await self.database.write(library.keep, self.caller(self.member), value)).item.key

    async def start(self, scenario: str, army: str = "", theirs: str = "") -> Game:
        def started(tx: Transaction) -> Game:
            server, request = self.server, challenges.ChallengeRequest(scenario, army=army)
            offer = challenges.offer_for(tx, server.id, request, server.lobby, server.lobby, None)
            number = challenges.challenge(tx, west, offer).id
            challenges.accept(
                tx, east, number, library.army(tx, server.id, theirs) if theirs else None
            )
            return threads.thread_opened(tx, number, thread.id)

        west, east, backend = self.caller(self.member), self.caller(self.rival), self.server.backend
        thread = backend.create_thread(self.server.lobby, "Game", backend.bot_user.id)
        return await self.database.write(started)

    async def order(self, game: Game, text: str) -> Game:
        caller = self.caller(game.seats[game.waiting_for].member)
        return (await self.database.write(play.submit, caller, game.id, parse(text))).game

    def slash(self, name: str, where: Game | None = None, **options: object) -> Asked:
        channel = where.thread if where else self.server.lobby
        return self.server.slash(self.member, channel, name, **options)

    async def hear(self, *asked: Asked) -> None:
        self.asked += asked
        await asyncio.gather(*(each.answered(within=300) for each in asked))

    async def withdraw(self) -> None:
        own = await self.database.read(games.games_of, self.server.id, self.member)
        await self.hear(*(self.slash("game withdraw", game=each.id) for each in own))

    async def forget_challenges(self) -> None:
        """As if they had been made long ago, so that the member may make more."""
        aged = update(GameRow).filter_by(server=self.server.id, status="withdrawn")
        await self.database.write(lambda tx: tx.run(aged.values(created=0)).rowcount)

    async def keep_up(self, trouble: Trouble) -> None:
        while True:
            await trouble()
            await asyncio.sleep(PAUSE)


async def titans(by: Nuisance) -> Trouble:
    """The odds of a charge between two huge mobs, six times at once."""
    game = await by.start(await by.keep("scenario", "titans"))
    ask = {"unit": "1", "target": "11", "action": "charge"}
    return lambda: by.hear(*(by.slash("odds", game, **ask) for _ in range(6)))


async def brawl(by: Nuisance) -> Trouble:
    """The panel, and the targets of a charge, in a crowd."""
    game, server = await by.start(await by.keep("scenario", "brawl")), by.server

    def trouble() -> Awaitable[None]:
        post = server.standin.posts(game.thread)[-1]
        panel = server.click(by.member, post, buttons(post)[0])
        return by.hear(
            panel, server.autocomplete(by.member, game.thread, "charge", unit="1", target="")
        )

    return trouble


async def blasts(by: Nuisance) -> Trouble:
    """The odds of sixty large blasts on sixty models with twenty wounds each."""
    armies = [await by.keep("army", f"blasts-{side}") for side in ("west", "east")]
    game = await by.start(await by.keep("scenario", "plain"), *armies)
    await by.order(await by.order(game, "deploy auto"), "deploy auto")
    return lambda: by.hear(by.slash("odds", game, unit="1", target="11"))


async def _challenging(by: Nuisance, times: int = 1, **options: object) -> Trouble:
    async def trouble() -> None:
        await by.hear(*(by.slash("game new", **options) for _ in range(times)))
        await by.withdraw()

    return trouble


async def big_bases(by: Nuisance) -> Trouble:
    """Challenges with an army that is hard to deploy."""
    scenario, army = await by.keep("scenario", "plain"), await by.keep("army", "big-bases")
    return await _challenging(by, scenario=scenario, army=army)


async def vast(by: Nuisance) -> Trouble:
    """Challenges with an army that turns out not to fit."""
    scenario, army = await by.keep("scenario", "vast"), await by.keep("army", "heavy-army")
    return await _challenging(by, scenario=scenario, army=army)


async def pings(by: Nuisance) -> Trouble:
    """Challenges to one member, each withdrawn at once."""
    return await _challenging(by, opponent=by.rival)


async def races(by: Nuisance) -> Trouble:
    """Thirty challenges at once."""
    return await _challenging(by, times=30)


async def _deploying(by: Nuisance) -> tuple[Game, str]:
    game = await by.start("skirmish")
    if game.seats[game.waiting_for].member != by.member:
        game = await by.order(game, "deploy auto")
    return game, "; ".join(f"deploy 1 A{2 + n % 2}" for n in range(LINE))


async def lines(by: Nuisance) -> Trouble:
    """Lines of 101 orders, each of which has a picture."""
    game, line = await _deploying(by)
    return lambda: by.hear(by.slash("orders", game, text=line))


async def replay(by: Nuisance) -> Trouble:
    """The replay of forty such lines."""

    def multiply(tx: Transaction) -> None:
        tx.session.execute(delete(PostRow).filter_by(game=game.id))
        entries = select(EntryRow.__table__).where(EntryRow.game == game.id, EntryRow.number > 0)
        rows = tx.session.execute(entries).mappings().all()
        for offset in range(len(rows), LINES * len(rows), len(rows)):
            copies = [{**row, "number": row["number"] + offset} for row in rows]
            tx.session.execute(insert(EntryRow.__table__), copies)

    game, line = await _deploying(by)
    await by.order(game, line)
    await by.database.write(multiply)
    return lambda: by.hear(*(by.slash("game replay", game) for _ in range(2)))


async def league(by: Nuisance) -> Trouble:
    """Starting as many Swiss leagues of 64 as a server may have, and then asking for tables."""

    def open_league(tx: Transaction, name: str) -> None:
        terms = challenges.terms_for(tx, server.id, challenges.ChallengeRequest())
        charter = leagues.Charter(name, "swiss", terms, server.lobby, was_public=True)
        number = leagues.create(tx, by.caller(organiser), charter, lambda _: True).id
        for member in entrants:
            leagues.join(tx, by.caller(member), number)

    async def trouble() -> None:
        name = names[len(by.asked) // 2 % len(names)]
        for command in ("league start", "league table"):
            await by.hear(server.slash(organiser, server.lobby, command, name=name))

    server, names = by.server, [f"Cup {n}" for n in range(leagues.LEAGUES_OF_A_SERVER)]
    organiser = server.member("Organiser", moderates=True)
    entrants = [server.member(f"Entrant {n}") for n in range(leagues.ENTRANTS_OF_A_LEAGUE)]
    for name in names:
        await by.database.write(open_league, name)
    return trouble


TROUBLES = {
    each.__name__.replace("_", "-"): each
    for each in (titans, brawl, blasts, big_bases, vast, lines, replay, pings, races, league)
}
