"""A server on the stand-in, and what its members do there."""

import asyncio
import time

from simcord.backend import serializers
from simcord.enums import InteractionType, OptionType
from simcord.interactions import base_payload, nest_options, walk_to_subcommand

from bot.access import permissions
from bot.demo.club import MEMBERS_MAY

PATIENCE = 3  # seconds that Discord gives the bot to acknowledge an interaction


class Asked:
    """An interaction, and what has come of it."""

    def __init__(self, record):
        self.cause = str(record.id)
        self.sent = time.monotonic()
        self.acknowledged_in = None
        self.answer = None
        self.repeated = False
        self._answered = asyncio.Event()

    @property
    def confirmed(self):
        """The member was told that it has been done."""
        return self.answer is not None and not self.answer.startswith("⚠️")

    def hear(self, body):
        if self.acknowledged_in is None:
            self.acknowledged_in = time.monotonic() - self.sent
        data = body.get("data") or body
        if data.get("content") or "choices" in data:
            self.answer = data.get("content") or " ".join(c["value"] for c in data["choices"])
            self._answered.set()

    async def answered(self, within=60):
        """The answer; none if it does not come in time, or can no longer come."""
        for seconds in (PATIENCE, within - PATIENCE):
            try:
                async with asyncio.timeout(seconds):
                    await self._answered.wait()
            except TimeoutError:
                if self.acknowledged_in is None:
                    break
        return self.answer

    def abandon(self):
        self._answered.set()


class Server:
    """Make it, and its members and channels, before the bot connects."""

    def __init__(self, standin, shard=0, shards=1):
        self.standin, self.backend = standin, standin.backend
        guild = self.backend.create_guild("The Club", shard_id=shard, shard_count=shards)
        self.id, self.owner = guild.id, guild.owner_id
        for role in guild.roles.values():
            role.permissions = (permissions.INVITE if role.managed else MEMBERS_MAY).value
        self.moderator_role = self.backend.create_role(self.id, "Moderators", permissions=1 << 13)
        self.lobby = self.channel("wargames")

    def channel(self, name):
        return self.backend.create_channel(self.id, name).id

    def member(self, name, *, moderates=False):
        user = self.backend.make_user(name)
        self.backend.add_member(self.id, user.id, roles=[self.moderator_role.id] * moderates)
        return user.id

    async def served(self):
        await until(lambda: self.standin.gateway.serves(self.id))

    def slash(self, member, channel, name, /, cause=None, **options):
        """`cause` is the interaction's id, for one whose dice must be known beforehand."""
        data = self._command(name, options)
        return self._interact(InteractionType.APPLICATION_COMMAND, member, channel, data, cause)

    def autocomplete(self, member, channel, name, **options):
        """The last option is the one that is being typed."""
        data = self._command(name, options)
        data["options"][-1]["focused"] = True
        kind = InteractionType.APPLICATION_COMMAND_AUTOCOMPLETE
        return self._interact(kind, member, channel, data)

    def _command(self, name, options):
        root, *path = name.split()
        command = self.backend.find_command(root, self.id)
        leaf, nesting = walk_to_subcommand(command, path)
        kinds = {option["name"]: option["type"] for option in leaf.get("options") or []}
        given, users, members = [], {}, {}
        for key, value in options.items():
            if kinds[key] == OptionType.USER:
                users[str(value)] = serializers.user_payload(self.backend.users[value])
                guild = self.backend.guilds[self.id]
                members[str(value)] = serializers.member_payload(
                    self.backend, guild, guild.members[value]
                )
                value = str(value)
            given.append({"name": key, "type": kinds[key], "value": value})
        data = {"id": command["id"], "name": root, "type": 1}
        data["options"] = nest_options(command, nesting, given)
        data["resolved"] = {"users": users, "members": members}
        return data

    def click(self, member, message, custom_id):
        data = {"custom_id": custom_id, "component_type": 2}
        shown = serializers.message_payload(self.backend, message)
        kind = InteractionType.MESSAGE_COMPONENT
        return self._interact(kind, member, message.channel_id, data, message=shown)

    def _interact(self, kind, member, channel, data, cause=None, **more):
        record, payload = base_payload(
            self.backend, type=kind, channel_id=channel, guild_id=self.id, user_id=member, data=data
        )
        if cause:
            record.id, payload["id"] = cause, str(cause)
            self.backend.interactions[cause] = record
        asked = self.standin.asked[record.token] = Asked(record)
        self.backend.emit("INTERACTION_CREATE", payload | more)
        return asked


def buttons(message):
    """The ids of a message's buttons."""
    items = (item for row in message.components for item in row["components"])
    return [item["custom_id"] for item in items if item["type"] == 2]


async def until(holds, within=120):
    """Wait for something that another process brings about, and return it."""
    async with asyncio.timeout(within):
        while not (found := holds()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return found
