"""`/game`: starting, finding, ending and keeping games."""

from contextlib import suppress
from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.access.reach import hindrance, player_shut_out
from bot.cogs.autocomplete import AutocompleteCog, GameNumber, chosen, which_game
from bot.cogs.base import deferred
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.throttling import ARRANGED, REPLAYS
from bot.messages.listings import game_line, results_page
from bot.runtime import jobs
from bot.runtime.pools import Upload
from bot.views.challenges import places, places_for_a_game, seated, show_start
from bot.views.confirming import ask_to_claim, ask_to_draw, ask_to_resign
from bot.views.moderating import check_organiser
from bot.views.onlookers import show_replay, upload_limit
from bot.views.standing import show_receipt
from engine.computer import Level
from engine.service import challenges, play, preferences, threads
from engine.service.starting import Player
from engine.store import games, journal
from engine.store.transaction import Denied

TERMS = {
    "clock": "Time for each turn, from 1h to 14d, or none",
    "house": "House rules, such as: terrain=light turns=6",
    "quick": "Start both players on standing orders, so that a turn takes one visit",
    "rated": "False makes it a friendly, which does not count on the ladder",
}


class Games(AutocompleteCog):
    game = app_commands.Group(name="game", description="Start, find and end games.")

    @game.command()
    @app_commands.describe(
        scenario="What to play. The skirmish, unless you choose another.",
        opponent="Who to challenge: a member, or Warpost itself. Leave it out for anyone.",
        side="Your side. In Cross the Bridge, west attacks and east plays first.",
        army="Your army, or your squads, such as: 2 ranged, melee, cavalry",
        level="How well the computer plays",
        sealed="Show neither army until both are chosen",
        **TERMS,
    )
    @app_commands.autocomplete(
        scenario=AutocompleteCog.scenarios,
        army=AutocompleteCog.armies,
        house=AutocompleteCog.house_rules,
    )
    @deferred
    async def new(
        self,
        interaction: Interaction,
        scenario: str = "skirmish",
        opponent: discord.User | None = None,
        side: Literal["west", "east"] = "west",
        army: str | None = None,
        clock: str | None = None,
        house: str = "",
        quick: bool | None = None,
        level: Level = "recruit",
        rated: bool | None = None,
        sealed: bool = False,
    ) -> None:
        """Challenge somebody, anybody or the computer."""
        caller = caller_of(interaction)
        lobby, parent = await places_for_a_game(self.services, interaction)
        permissions.check_can_play(member_of(interaction), parent)
        request = challenges.ChallengeRequest(
            chosen(scenario), side, chosen(army), clock, chosen(house), quick, rated, sealed
        )
        rival = _opponent(interaction, opponent, level, parent) if opponent else None
        offer = await self.read(challenges.offer_for, caller.server, request, lobby, parent, rival)
        await show_start(interaction, await self.write(challenges.challenge, caller, offer))

    @game.command()
    @app_commands.describe(
        west="Who plays west", east="Who plays east", scenario="What they play", **TERMS
    )
    @app_commands.autocomplete(
        scenario=AutocompleteCog.scenarios, house=AutocompleteCog.house_rules
    )
    @deferred
    async def arrange(
        self,
        interaction: Interaction,
        west: discord.User,
        east: discord.User,
        scenario: str = "skirmish",
        clock: str | None = None,
        house: str = "",
        quick: bool | None = None,
        rated: bool | None = None,
    ) -> None:
        """For organisers: put a game to two members, who each choose an army and accept."""
        caller = caller_of(interaction)
        lobby, parent = await places_for_a_game(self.services, interaction)
        await check_organiser(self.services, member_of(interaction), parent)
        request = challenges.ChallengeRequest(
            chosen(scenario), "west", "", clock, chosen(house), quick, rated, sealed=True
        )
        first, second = seated(west, parent), seated(east, parent)
        offer = await self.read(challenges.offer_for, caller.server, request, lobby, parent, second)
        self.services.throttle.admit(caller.member, ARRANGED)
        made = await self.write(challenges.arrange, caller, first, offer)
        await answer(interaction, f"Game {made.id} is arranged. It begins when both accept.")

    @game.command(name="list")
    @app_commands.rename(everyones="all")
    @app_commands.describe(
        everyones="Every game and open ballot that you can see",
        finished="Games that are over, the latest first",
        page="Which page of the finished games",
    )
    @deferred
    async def list_games(
        self,
        interaction: Interaction,
        everyones: bool = False,
        finished: bool = False,
        page: app_commands.Range[int, 1, 10**6] | None = None,
    ) -> None:
        """Your games, those that wait for you first."""
        member = member_of(interaction)
        if finished or page:
            whose, seen = None if everyones else member.id, permissions.seen_by(member)
            over = await self.read(
                lambda tx: list(games.headings(tx, member.guild.id, seen, ["over"], whose))
            )
            await answer(interaction, *results_page(over, page or 1))
            return
        if everyones:
            found = await self.read(games.games_in, member.guild.id)
            found = [game for game in found if permissions.can_see(member, game)]
        else:
            found = await self.read(games.games_of, member.guild.id, member.id)
        ballots = await self.read(games.ballot_messages, [game.id for game in found])
        lines = [game_line(game, member.id, ballots) for game in found]
        none = "There are no games." if everyones else "You have no games. Add `all` for others'."
        await answer(interaction, *lines or [f"{none} /game new starts one."])

    @game.command()
    @which_game(AutocompleteCog.open_challenges, "Its number, if you have several")
    @deferred
    async def withdraw(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Take back a challenge that nobody has accepted."""
        found = None if game is None else await self.game_of(interaction, game)
        if found and found.arranged and not found.side_of(interaction.user.id):
            await check_organiser(self.services, member_of(interaction), found.parent)
            closed = await self.write(challenges.cancel_arranged, caller_of(interaction), found.id)
        else:
            closed = await self.write(challenges.withdraw, caller_of(interaction), game)
        await answer(
            interaction, f"Game {closed.id}'s challenge {challenges.CLOSED[closed.status]}."
        )

    @game.command()
    @deferred
    async def resign(self, interaction: Interaction) -> None:
        """Give up this game."""
        await ask_to_resign(await self.context(interaction))

    @game.command()
    @deferred
    async def draw(self, interaction: Interaction) -> None:
        """Offer a draw, or accept the one on offer."""
        ctx = await self.context(interaction)
        if receipt := await ctx.act(play.offer_draw):
            await show_receipt(ctx, receipt)
        else:
            await ask_to_draw(await self.context(interaction, ctx.game.id))

    @game.command()
    @deferred
    async def claim(self, interaction: Interaction) -> None:
        """Win a game in which your opponent has missed two turns in a row."""
        await ask_to_claim(await self.context(interaction))

    @game.command()
    @which_game(AutocompleteCog.begun_games)
    @deferred
    async def record(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """The whole game as a file, with every die."""
        ctx = await self.context(interaction, game)
        ctx.limit(REPLAYS)
        saved = await self.read(journal.saved_record, ctx.game.id)
        upload = Upload(
            *await ctx.in_background(jobs.record_file, saved, upload_limit(interaction))
        )
        check = (
            "`warpost verify` checks its dice" if saved.record.secret else "It has no secret yet"
        )
        await answer(interaction, f"Game {ctx.game.id}'s record. {check}.", uploads=[upload])

    @game.command()
    @which_game(AutocompleteCog.begun_games)
    @deferred
    async def replay(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """The game so far as an animation."""
        await show_replay(await self.context(interaction, game))

    @game.command()
    @which_game(AutocompleteCog.live_games, "Its number, if you are in several")
    @deferred
    async def thread(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Go on in a new thread, when the game's own cannot be used."""
        found, guild = await self.game_of(interaction, game), member_of(interaction).guild
        found.seat_of(interaction.user.id)
        trouble = await hindrance(guild, found, afresh=True)
        if found.thread and not (trouble or await player_shut_out(guild, found, afresh=True)):
            raise Denied(f"Game {found.id}'s thread, <#{found.thread}>, can still be used.")
        settings = await self.read(preferences.settings_of, guild.id)
        _, parent = places(interaction, settings.games_channel)
        permissions.require(guild.get_channel(parent), permissions.TO_HOST_A_GAME)
        for seat in found.seats.values():
            with suppress(discord.NotFound):  # one who has left sees no channel at all
                permissions.check_can_play(await guild.fetch_member(seat.member or 0), parent)
        await self.write(threads.move_thread, caller_of(interaction), found.id, parent)
        await answer(interaction, f"Game {found.id} goes on in a new thread in <#{parent}>.")


def _opponent(
    interaction: Interaction, user: discord.User | discord.Member, level: Level, parent: int
) -> Player:
    guild = member_of(interaction).guild
    if user.id == guild.me.id:
        return Player(user.id, level.capitalize(), level)
    if user.bot or not isinstance(user, discord.Member):
        raise Denied(f"{user.display_name} cannot play. Choose a member, or Warpost itself.")
    return seated(user, parent)
