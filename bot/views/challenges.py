"""Answering a challenge, and choosing what to bring to it."""

import discord
from discord import ButtonStyle, Interaction

from bot.access import permissions
from bot.access.reach import can_post_in
from bot.interactions.answering import answer, member_of
from bot.interactions.services import Services, Tap
from bot.interactions.throttling import SETUPS
from bot.messages.listings import link
from bot.messages.text import plain
from bot.views import actions
from bot.views.army_choice import ArmyChoice, in_brief
from bot.views.controls import layout
from bot.views.posts import army_button
from engine.content.reports import army_report
from engine.core.army import Army
from engine.core.sides import other
from engine.service import challenges, preferences
from engine.service.starting import Player
from engine.store.games import Game
from engine.store.transaction import Denied

SEALED = "Armies are sealed: neither is shown until the game begins."


def seated(user: discord.User | discord.Member, parent: int) -> Player:
    """Somebody whom another member names for a seat, if they could play in that channel."""
    if user.bot or not isinstance(user, discord.Member):
        raise Denied(f"{user.display_name} cannot play. Choose a member of this server.")
    permissions.check_can_play(user, parent)
    return Player(user.id, user.display_name)


async def places_for_a_game(services: Services, interaction: Interaction) -> tuple[int, int]:
    guild = member_of(interaction).guild
    services.throttle.admit(interaction.user.id, SETUPS)
    settings = await services.read(preferences.settings_of, guild.id)
    lobby, parent = places(interaction, settings.games_channel)
    permissions.require(guild.get_channel(parent), permissions.TO_HOST_A_GAME)
    if not await can_post_in(guild, lobby):
        raise Denied(
            "Warpost cannot post here: it may be a locked or private thread. Use a channel."
        )
    return lobby, parent


def places(interaction: Interaction, games_channel: int | None) -> tuple[int, int]:
    """Where the challenge is posted, and which channel gets the thread."""
    guild, here = member_of(interaction).guild, interaction.channel
    outside = here.parent_id if isinstance(here, discord.Thread) else interaction.channel_id
    outer = guild.get_channel(outside or 0)
    parent = guild.get_channel(games_channel or 0) or outer
    if not isinstance(parent, discord.TextChannel | discord.ForumChannel):
        raise Denied("A game needs a channel that can have threads. Use this in a text channel.")
    if not parent.permissions_for(member_of(interaction)).view_channel:
        raise Denied("This server's games are played in a channel that you cannot see.")
    needed = permissions.IN_A_THREAD if isinstance(here, discord.Thread) else permissions.TO_POST
    permissions.require(outer, needed)
    return interaction.channel_id or parent.id, parent.id


def started(game: Game) -> str:
    return f"Game {game.id} is on. Its thread is opening in <#{game.parent}>."


async def show_start(interaction: Interaction, game: Game) -> None:
    """A challenger is offered the choice of an army at once."""
    if game.status != "open":
        await answer(interaction, started(game))
        return
    posted = f"Your challenge, game {game.id}, is posted in {link(game)}."
    await answer(interaction, posted, view=layout([army_button(game)]))


async def accept(tap: Tap, army: Army | None = None) -> None:
    challenges.side_for(tap.game, tap.member.id)
    permissions.check_can_start(tap.member, tap.game.parent)
    tap.limit(SETUPS)
    game = await tap.write(challenges.accept, army, tap.control.moment)
    if game.status == "open":
        await tap.answer("You have accepted. The game begins when your opponent does too.")
    else:
        await show_start(tap.interaction, game)


async def decline(tap: Tap) -> None:
    closed = await tap.write(challenges.decline)
    await tap.answer(f"The challenge {challenges.CLOSED[closed.status]}.")


async def rematch(tap: Tap) -> None:
    """Challenge again: where the last challenge was or, if that place is closed, here."""
    permissions.check_can_start(tap.member, tap.game.parent)
    tap.limit(SETUPS)
    still_open = await can_post_in(tap.member.guild, tap.game.lobby)
    lobby = None if still_open else tap.interaction.channel_id
    await show_start(tap.interaction, await tap.write(challenges.rematch, lobby))


async def pick_army(tap: Tap) -> None:
    """Shows the other side's army, unless it is sealed, and then the choice so far."""
    game, choice = tap.game, _choice(tap)
    side, sealed = challenges.side_for(game, tap.member.id), game.terms.sealed
    control = tap.control._replace(moment=challenges.revision(game))
    army = await choice.army() or game.seats[side].army
    assert army is not None
    verb = "Take this" if challenges.has_agreed(game, side) else "Accept with this"
    take = actions.TAKE_ARMY.button(control, verb, tap.argument, ButtonStyle.success)
    theirs = actions.INSPECT.button(control, "Their army in full")
    await tap.answer(
        SEALED if sealed else f"**You face** {in_brief(_their_army(tap))}",
        f"**You bring** {in_brief(army)}",
        view=layout(
            *await choice.selects(actions.PICK_ARMY, control, tap.member.id),
            [None if choice.lacking else take, None if sealed else theirs],
        ),
    )


async def inspect(tap: Tap) -> None:
    report = await tap.work_out(lambda: army_report(_their_army(tap), [tap.game.terms.scenario]))
    await tap.answer(*map(plain, report))


async def take_army(tap: Tap) -> None:
    side, army = challenges.side_for(tap.game, tap.member.id), await _choice(tap).army()
    if not challenges.has_agreed(tap.game, side):
        await accept(tap, army)
        return
    if army:
        tap.limit(SETUPS)
        await tap.write(challenges.change_army, army)
    shown = SEALED if tap.game.terms.sealed else "The challenge shows it."
    await tap.answer(f"That is what you bring. {shown}")


def _their_army(tap: Tap) -> Army:
    if tap.game.terms.sealed:
        raise Denied(SEALED)
    army = tap.game.seats[other(challenges.side_for(tap.game, tap.member.id))].army
    assert army is not None
    return army


def _choice(tap: Tap) -> ArmyChoice:
    game, side = tap.game, challenges.side_for(tap.game, tap.member.id)
    return ArmyChoice(tap.services, game.server, game.terms.scenario, (side,), tap.argument)
