"""`/army` and `/scenario`: what a server keeps, and the way into the army builder."""

from typing import Any

import discord
from discord import Interaction, app_commands
from msgspec.structs import replace

from bot.cogs.autocomplete import AutocompleteCog, Choices, chosen, matching
from bot.cogs.base import deferred
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.throttling import SETUPS
from bot.messages.text import cut, plain
from bot.runtime import jobs
from bot.runtime.pools import Upload
from bot.views.builder.starting import open_builder
from bot.views.confirming import ask_to_delete
from bot.views.controls import MOST_CHOICES
from bot.views.moderating import is_organiser
from engine.content.limits import LARGEST_UPLOAD
from engine.content.reports import army_report, import_report, scenario_report, scenario_scene
from engine.content.scenario_file import scenario_toml
from engine.content.toml_files import write_toml
from engine.core.army import Army
from engine.core.scenario import Scenario
from engine.core.words import tidy_story
from engine.service import drafts, library
from engine.store.tables import FileKind
from engine.store.transaction import Denied

Name = app_commands.Range[str, 1, 40]
DONE = {
    "added": "✓ Kept as `{key}`, for /game new.",
    "added beside": (
        "✓ Kept as `{key}`, for /game new. Your other {kind} of that name is kept too: "
        "to replace it, import with `replace`."
    ),
    "replaced": "✓ Replaced `{key}`, for /game new.",
    "there already": "✓ Kept as `{key}` already, for /game new.",
}
UNRATED = " Its games are unrated, since no moderator imported it."


class Library(AutocompleteCog):
    async def cog_load(self) -> None:
        armies = self._commands_for("army", "an army file, or a BattleScribe or New Recruit roster")
        self._add_the_builder(armies)
        self.tree.add_command(armies)
        self.tree.add_command(self._commands_for("scenario", "a scenario file"))

    def _add_the_builder(self, group: app_commands.Group) -> None:
        async def armies(interaction: Interaction, typed: str) -> Choices:
            return await self.armies(interaction, typed)

        async def drafts_and_armies(interaction: Interaction, typed: str) -> Choices:
            own = await self.read(drafts.drafts_of, caller_of(interaction))
            names = (each.army.name for each in own if each.has_changes)
            unsaved = matching(typed, ((library.key_of(n), f"{n} · not saved") for n in names))
            keys = {each.value for each in unsaved}
            others = (each for each in await armies(interaction, typed) if each.value not in keys)
            return [*unsaved, *others][:MOST_CHOICES]

        @group.command(description="Build an army by taps.")
        @app_commands.describe(copy="An army to start from")
        @app_commands.autocomplete(copy=armies)
        @deferred
        async def new(interaction: Interaction, copy: str | None = None) -> None:
            await open_builder(self.services, interaction, "copy", chosen(copy))

        @group.command(description="Change an army by taps, or go on with a draft.")
        @app_commands.describe(name="Your army or draft, or another army to start from")
        @app_commands.autocomplete(name=drafts_and_armies)
        @deferred
        async def edit(interaction: Interaction, name: str | None = None) -> None:
            await open_builder(self.services, interaction, "edit", chosen(name))

    def _commands_for(self, kind: FileKind, accepts: str) -> app_commands.Group:
        """The five commands of `/army`, or the same five of `/scenario`."""
        group = app_commands.Group(name=kind, description=f"Keep your own {kind} in this server.")

        async def suggest(interaction: Interaction, typed: str) -> Choices:
            return await (self.armies if kind == "army" else self.scenarios)(interaction, typed)

        def by_name(command: Any) -> Any:
            command = app_commands.autocomplete(name=suggest)(deferred(command))
            return app_commands.describe(name=f"The {kind}'s name")(command)

        @group.command(name="import", description=f"Add a file: {accepts}.")
        @app_commands.describe(
            file=accepts.capitalize(),
            name="A name to keep it under",
            replacing=f"Put it in place of your {kind} of that name. Otherwise both are kept.",
        )
        @app_commands.rename(replacing="replace")
        @deferred
        async def import_(
            interaction: Interaction,
            file: discord.Attachment,
            name: Name | None = None,
            replacing: bool = False,
        ) -> None:
            self.services.throttle.admit(interaction.user.id, SETUPS)
            if file.size > LARGEST_UPLOAD:
                raise Denied(f"That file is over {LARGEST_UPLOAD // 2**20} MB, which is the most.")
            data, known = await file.read(), await self._own_scenarios(interaction)
            value, warnings = await self.services.pools.background.run(
                member_of(interaction).guild.id, jobs.imported, kind, data, file.filename, known
            )
            value = replace(value, name=tidy_story(name)) if name else value
            here = interaction.channel_id or 0
            vouched = await is_organiser(self.services, member_of(interaction), here)
            item, how = await self.write(
                library.keep, caller_of(interaction), value, replacing=replacing, vouched=vouched
            )
            done, value = DONE[how].format(key=item.key, kind=kind), replace(value, name=item.name)
            done += UNRATED if kind == "scenario" and not vouched else ""
            if isinstance(value, Army):
                more = f"/army show name:{item.key} has every profile."
                report = await self.services.pools.background.run(
                    member_of(interaction).guild.id, import_report, value, warnings, known, more
                )
                await answer(interaction, done, *map(plain, report))
            else:
                await self._show(interaction, value, done, *(f"⚠️ {plain(w)}" for w in warnings))

        @group.command(name="list", description=f"Every {kind} that can be played here.")
        @deferred
        async def list_(interaction: Interaction) -> None:
            server = member_of(interaction).guild.id
            lines = (
                f"`{item.key}` **{plain(item.name)}** · {item.rules} · "
                + cut(plain(item.about), 120)
                + (f" · <@{item.owner}>" if item.owner else "")
                for item in await self.read(library.items, server, kind)
            )
            await answer(interaction, *lines)

        @group.command(description=f"Show one {kind} as it will play.")
        @by_name
        async def show(interaction: Interaction, name: str) -> None:
            await self._show(interaction, await self._find(interaction, kind, name))

        @group.command(description=f"Get one {kind} as a file to edit.")
        @by_name
        async def export(interaction: Interaction, name: str) -> None:
            value = await self._find(interaction, kind, name)
            text = write_toml(value) if isinstance(value, Army) else scenario_toml(value)
            upload = Upload(f"{library.key_of(value.name)}.toml", text.encode())
            await answer(
                interaction, f"Edit it, then /{kind} import it with `replace`.", uploads=[upload]
            )

        @group.command(description=f"Delete your {kind}. Games keep their own copy.")
        @by_name
        async def delete(interaction: Interaction, name: str) -> None:
            await ask_to_delete(self.services, interaction, kind, chosen(name))

        return group

    async def _own_scenarios(self, interaction: Interaction) -> list[Scenario]:
        """The server's own scenarios, whose squad types an army may use."""
        return await self.read(library.own_scenarios, member_of(interaction).guild.id)

    async def _find(self, interaction: Interaction, kind: FileKind, name: str) -> Army | Scenario:
        server = member_of(interaction).guild.id
        if kind == "army":
            return await self.read(library.army, server, chosen(name))
        return await self.read(library.scenario, server, chosen(name))

    async def _show(self, interaction: Interaction, value: Army | Scenario, *news: str) -> None:
        """Answer with a file's report. `news` is a line before it, and then warnings after."""
        server, pools = member_of(interaction).guild.id, self.services.pools
        if isinstance(value, Army):
            known = await self._own_scenarios(interaction)
            report, uploads = await pools.background.run(server, army_report, value, known), []
        else:
            report = await pools.background.run(server, scenario_report, value)
            scene = await pools.background.run(server, scenario_scene, value)
            uploads = [await pools.draw(server, scene, ("West", "East"))]
        await answer(interaction, *news[:1], *map(plain, report), *news[1:], uploads=uploads)
