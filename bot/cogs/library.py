"""`/army` and `/scenario`: the files that a server keeps."""

import asyncio
from typing import Any

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.answering import Interaction, answer, caller_of, deferred, member_of
from bot.cogs.autocomplete import chosen, kept
from bot.cogs.base import Cog
from bot.messages.text import cut, plain
from bot.runtime.render_pool import Upload
from bot.views.confirming import ask_to_delete
from engine.content.importing import LARGEST_UPLOAD, import_army, import_scenario
from engine.content.reports import army_report, scenario_report, scenario_scene
from engine.content.writing import army_toml, scenario_toml
from engine.core.army import Army
from engine.core.notation import tidy_story
from engine.core.scenario import Scenario
from engine.service import library
from engine.store.tables import FileKind
from engine.store.transaction import Denied

Name = app_commands.Range[str, 1, 40]
DONE = {
    "added": "✓ Kept as `{key}`, for /game new.",
    "added beside": (
        "✓ Kept as `{key}`, for /game new. Your other {shelf} of that name is kept too: "
        "to replace it, import with `replace`."
    ),
    "replaced": "✓ Replaced `{key}`, for /game new.",
    "there already": "✓ Kept as `{key}` already, for /game new.",
}


def commands_for(shelf: FileKind, accepts: str) -> app_commands.Group:
    """The same five commands serve both shelves."""
    group = app_commands.Group(name=shelf, description=f"Keep your own {shelf} in this server.")
    reading = asyncio.Lock()  # one file at a time, which bounds the memory that uploads can take

    def by_name(command: Any) -> Any:
        command = app_commands.autocomplete(name=kept(shelf))(command)
        return app_commands.describe(name=f"The {shelf}'s name")(command)

    @group.command(name="import", description=f"Add a file: {accepts}.")
    @app_commands.describe(
        file=accepts.capitalize(),
        name="A name to keep it under",
        replacing=f"Put it in place of your {shelf} of that name. Otherwise both are kept.",
    )
    @app_commands.rename(replacing="replace")
    @deferred
    async def import_(
        interaction: Interaction,
        file: discord.Attachment,
        name: Name | None = None,
        replacing: bool = False,
    ) -> None:
        interaction.client.throttle.admit(interaction.user.id)
        if file.size > LARGEST_UPLOAD:
            raise Denied(f"That file is over {LARGEST_UPLOAD // 2**20} MB, which is the most.")
        data, known = await file.read(), await _own_scenarios(interaction)
        async with reading:
            value, warnings = await asyncio.to_thread(_read, shelf, data, file.filename, known)
        value = replace(value, name=tidy_story(name)) if name else value
        write = interaction.client.database.write
        item, how = await write(library.keep, caller_of(interaction), value, replacing=replacing)
        done, value = DONE[how].format(key=item.key, shelf=shelf), replace(value, name=item.name)
        await _show(interaction, value, done, *(f"⚠️ {plain(each)}" for each in warnings))

    @group.command(name="list", description=f"Every {shelf} that can be played here.")
    @deferred
    async def list_(interaction: Interaction) -> None:
        read, server = interaction.client.database.read, member_of(interaction).guild.id
        lines = (
            f"`{item.key}` **{plain(item.name)}** · {item.rules} · {cut(plain(item.about), 120)}"
            + (f" · <@{item.owner}>" if item.owner else "")
            for item in await read(library.items, server, shelf)
        )
        await answer(interaction, *lines)

    @group.command(description=f"Show one {shelf} as it will play.")
    @by_name
    @deferred
    async def show(interaction: Interaction, name: str) -> None:
        await _show(interaction, await _find(interaction, shelf, name))

    @group.command(description=f"Get one {shelf} as a file to edit.")
    @by_name
    @deferred
    async def export(interaction: Interaction, name: str) -> None:
        value = await _find(interaction, shelf, name)
        text = army_toml(value) if isinstance(value, Army) else scenario_toml(value)
        upload = Upload(f"{library.key_of(value.name)}.toml", text.encode())
        await answer(
            interaction, f"Edit it, then /{shelf} import it with `replace`.", uploads=[upload]
        )

    @group.command(description=f"Delete your {shelf}. Games keep their own copy.")
    @by_name
    @deferred
    async def delete(interaction: Interaction, name: str) -> None:
        await ask_to_delete(interaction, shelf, chosen(name))

    return group


class Shelves(Cog):
    async def cog_load(self) -> None:
        add = self.bot.tree.add_command
        add(commands_for("army", "an army file, or a BattleScribe or New Recruit roster"))
        add(commands_for("scenario", "a scenario file"))


def _read(
    shelf: FileKind, data: bytes, filename: str, known: list[Scenario]
) -> tuple[Army | Scenario, tuple[str, ...]]:
    return import_army(data, filename, known) if shelf == "army" else (import_scenario(data), ())


async def _own_scenarios(interaction: Interaction) -> list[Scenario]:
    """An army may use the squad types of any of these."""
    server = member_of(interaction).guild.id
    return await interaction.client.database.read(library.own_scenarios, server)


async def _find(interaction: Interaction, shelf: FileKind, name: str) -> Army | Scenario:
    read, server = interaction.client.database.read, member_of(interaction).guild.id
    if shelf == "army":
        return await read(library.army, server, chosen(name))
    return await read(library.scenario, server, chosen(name))


async def _show(interaction: Interaction, value: Army | Scenario, *news: str) -> None:
    """`news` is a first line, and then any warnings, which follow the report."""
    if isinstance(value, Army):
        report, uploads = army_report(value, await _own_scenarios(interaction)), []
    else:
        table = await interaction.client.render_pool.draw(scenario_scene(value), ("West", "East"))
        report, uploads = scenario_report(value), [table]
    await answer(interaction, *news[:1], *map(plain, report), *news[1:], uploads=uploads)
