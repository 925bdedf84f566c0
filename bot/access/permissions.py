"""What the bot needs in a channel, and who may see or moderate a game."""

from collections.abc import Iterable
from functools import partial

import discord

from engine.core.prose import listed
from engine.store.games import Audience, Game, Seen
from engine.store.transaction import Denied

TO_POST = ("view_channel", "send_messages", "attach_files", "read_message_history")
IN_A_THREAD = ("view_channel", "send_messages_in_threads", "attach_files", "read_message_history")
TO_HOLD_A_VOTE = (*IN_A_THREAD, "add_reactions")
TO_HOST_A_GAME = (*TO_POST, *TO_HOLD_A_VOTE, "create_public_threads")
TO_PLAY = ("view_channel", "send_messages_in_threads", "read_message_history")
INVITE = discord.Permissions(**dict.fromkeys(TO_HOST_A_GAME, True))

GONE = "The game's channel is gone. A player can move the game with /game thread."


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=INVITE)


def lacking(channel: discord.abc.GuildChannel | None, needed: Iterable[str]) -> str | None:
    """What stops the bot from working in a channel, if anything."""
    return _lack("Warpost", channel.guild.me, channel, needed) if channel else GONE


def shut_out(
    player: discord.Member, channel: discord.abc.GuildChannel | None, name: str | None = None
) -> str | None:
    """What stops a member from playing in a channel's threads, if anything."""
    if channel is None:
        return GONE
    name = name or player.display_name
    if player.is_timed_out():
        return f"{name} is timed out in this server."
    if not channel.permissions_for(player).view_channel:
        return f"{name} cannot see #{channel.name}, where the game is played."
    return _lack(name, player, channel, TO_PLAY)


def all_may_play(channel: discord.abc.GuildChannel) -> bool:
    """Whether the channel's threads are open to every member, whatever their roles."""
    everyone, rules = channel.permissions_for(channel.guild.default_role), channel.overwrites
    return all(
        getattr(everyone, name) and all(getattr(rule, name) is not False for rule in rules.values())
        for name in TO_PLAY
    )


def _lack(
    who: str, member: discord.Member, channel: discord.abc.GuildChannel, needed: Iterable[str]
) -> str | None:
    # A text channel's own method clears Attach Files with Send Messages, which no thread uses.
    held = discord.abc.GuildChannel.permissions_for(channel, member)
    if isinstance(channel, discord.ForumChannel):  # where Send Messages is what makes a post
        held.create_public_threads = True
    missing = [name for name in dict.fromkeys(needed) if not getattr(held, name)]
    if "view_channel" in missing:  # without it, no other permission counts
        missing = ["view_channel"]
    if not missing:
        return None
    names = listed(name.replace("_", " ").title().replace(" In ", " in ") for name in missing)
    return f"{who} needs {names} in #{channel.name}. Ask whoever manages the server to allow it."


def is_moderator(member: discord.Member, role: int | None, channel: int) -> bool:
    """Whether they have the role named in /setup or, with none named, Manage Messages."""
    if member.bot:
        return False
    if role and member.guild.get_role(role):
        return member.get_role(role) is not None
    where = member.guild.get_channel(channel)
    return (where.permissions_for(member) if where else member.guild_permissions).manage_messages


def can_see(member: discord.Member, game: Game) -> bool:
    return belongs_to(member, game.audience)


def belongs_to(member: discord.Member, audience: Audience) -> bool:
    """The one check of who may see a game: its players, and whoever can see its channel."""
    if member.id in audience.players:
        return True
    channel = member.guild.get_channel(audience.channel)
    return channel.permissions_for(member).view_channel if channel else audience.was_public


def seen_by(member: discord.Member) -> Seen:
    return partial(belongs_to, member)


def lobby_may_know(guild: discord.Guild, game: Game) -> bool:
    """Whether all who can read a game's challenge may also be told how the game goes."""
    source, lobby = guild.get_channel(game.parent), guild.get_channel_or_thread(game.lobby)
    if source is None:
        return game.was_public
    outer = lobby.parent if isinstance(lobby, discord.Thread) else lobby
    return outer == source or (may_mirror(source, outer) if outer else is_public(source))


def is_public(channel: discord.abc.GuildChannel) -> bool:
    everyone = channel.permissions_for(channel.guild.default_role).view_channel
    return everyone and not _viewers(channel, allowed=False)


def may_mirror(source: discord.abc.GuildChannel, follower: discord.abc.GuildChannel) -> bool:
    """Whether all who can see the follower can see the source too. When in doubt, they cannot."""
    if is_public(source):
        return True
    if follower.type is discord.ChannelType.news:
        return False
    everyone = {source.guild.id}
    open_to = [role for role in source.guild.roles if follower.permissions_for(role).view_channel]
    return (
        all(source.permissions_for(role).view_channel for role in open_to)
        and _viewers(follower, allowed=True) - everyone <= _viewers(source, allowed=True)
        and _viewers(source, allowed=False) - everyone <= _viewers(follower, allowed=False)
    )


def _viewers(channel: discord.abc.GuildChannel, *, allowed: bool) -> set[int]:
    """The roles and members that the channel itself lets in, or shuts out."""
    own = {channel.guild.me.id, *(role.id for role in channel.guild.me.roles if role.managed)}
    overwrites = channel.overwrites.items()
    return {who.id for who, rights in overwrites if rights.view_channel is allowed} - own


def require(channel: discord.abc.GuildChannel | None, needed: Iterable[str]) -> None:
    """Refuse, with what the bot lacks in a channel, unless it lacks nothing."""
    if lack := lacking(channel, needed):
        raise Denied(lack)


def check_can_start(player: discord.Member, parent: int) -> None:
    require(player.guild.get_channel(parent), TO_HOST_A_GAME)
    check_can_play(player, parent)


def check_can_play(player: discord.Member, parent: int) -> None:
    if hindrance := shut_out(player, player.guild.get_channel(parent)):
        raise Denied(hindrance)
