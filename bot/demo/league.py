"""The demo of a league: a season from its notice to its winner, or its notice in a browser."""

from pathlib import Path

import discord
import simcord

from bot.cogs.sweep import Sweep
from bot.demo.club import Club
from bot.demo.page import write_page
from bot.demo.running import simulated_club
from engine.computer import choose
from engine.core.refusals import BadSetup
from engine.league.season import LeagueFormat
from engine.service.rounds import BETWEEN_OPENINGS
from engine.store.leagues import League, league_of

GUESTS = ("Ada", "Bo", "Cy")
TURNS = 3  # of each game, so that a season is over in a few minutes


async def write_league(scenario: str, kind: LeagueFormat, seed: int | None, folder: Path) -> None:
    async with simulated_club(seed) as club:
        guests = [club.join(name) for name in GUESTS]
        members = {each.id: each for each in (club.mara, club.tomas, *guests)}
        await _open(club, scenario, kind, list(members.values()))
        await club.ines.slash(club.channel, "league start")
        while (league := await _league(club)).status == "live":
            for number in (each.game for each in league.season.undecided if each.game):
                print(f"Round {league.season.round} of {league.season.rounds}: game {number}")
                await _play(club, number, members)
            await club.wait(BETWEEN_OPENINGS)
        print(f"{league.entrants[league.season.winner() or 0].name} wins the league.")
        print(f"Read the league at {write_page(club, club.channel, folder).resolve().as_uri()}")


async def serve_league(scenario: str, kind: LeagueFormat, seed: int | None) -> None:
    async with simulated_club(seed) as club:
        guests = [club.join(name) for name in GUESTS]
        await _open(club, scenario, kind, guests)
        hurry_rounds(club)
        viewers = [club.mara, club.tomas, club.ines, *guests]
        async with club.env.preview(club.channel, viewers=viewers, layout="channel") as preview:
            print(f"Open {preview.url}", flush=True)
            print("Join as Mara or Tomás, and use /league start as Inés.", flush=True)
            print("Anybody can end their game with /game resign. Ctrl+C stops it.", flush=True)
            await preview.wait_closed()


def hurry_rounds(club: Club) -> None:
    """No time passes in the browser, so each post is followed by the sweep that would come next."""

    async def on_message(_: discord.Message) -> None:
        club.clock.now += BETWEEN_OPENINGS
        await next(part for part in club.bot.parts if isinstance(part, Sweep)).sweep()

    club.bot.add_listener(on_message)


async def _open(
    club: Club, scenario: str, kind: LeagueFormat, entrants: list[simcord.MemberActor]
) -> None:
    await club.env.settle()
    await club.host.slash(club.channel, "setup", moderator_role=club.moderators, vote="off")
    terms = {"scenario": scenario, "house": f"turns={TURNS}", "deadline": "14d", "quick": True}
    asked = await club.ines.slash(
        club.channel, "league new", name="Spring Cup", format=kind, **terms
    )
    if not (posted := [each for each in club.channel.history() if not each.flags.ephemeral]):
        raise BadSetup(asked.response.content.removeprefix("⚠️ ") if asked.response else scenario)
    for member in entrants:
        await member.click(posted[-1], label="Join")


async def _league(club: Club) -> League:
    return await club.bot.database.read(league_of, 1, club.guild.id)


async def _play(club: Club, number: int, members: dict[int, simcord.MemberActor]) -> None:
    thread, moment = await club.thread(number), None
    while (game := await club.game(number)).status == "live":
        assert game.waiting_for in ("west", "east")
        assert game.state.number != moment, "the last order was refused"
        moment, player = game.state.number, members[game.seats[game.waiting_for].member or 0]
        await player.slash(thread, "orders", text=str(choose(game.state, "veteran")))
