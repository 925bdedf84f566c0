"""What a tap in the builder is handled with, and the redrawing of the panel that ends it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar

from discord import Interaction

from bot.interactions.answering import answer, caller_of
from bot.interactions.services import Services
from bot.runtime import jobs
from bot.runtime.pools import Upload
from bot.views.builder.controls import BuildStep
from bot.views.builder.screens import DraftPanel, DraftScreen
from bot.views.controls import layout
from engine.content.builder.editing import ArmyPath
from engine.core.army import Army
from engine.core.scenario import Scenario
from engine.service import drafts, library
from engine.service.drafts import ArmyDraft
from engine.store.transaction import Caller

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class DraftContext:
    """A member's command or tap, with the draft that it is about, as that now stands."""

    services: Services
    interaction: Interaction
    draft: ArmyDraft
    step: BuildStep = field(default=BuildStep("open"))
    chosen: Sequence[str] = ()  # in a select

    @property
    def caller(self) -> Caller:
        return caller_of(self.interaction)

    @property
    def path(self) -> ArmyPath:
        return self.step.path

    async def work_out(
        self,
        function: Callable[Concatenate[Army, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Call a function of the army in a worker."""
        run = self.services.pools.foreground.run
        return await run(self.caller.server, function, self.draft.army, *args, **kwargs)

    async def change(
        self,
        edit: Callable[Concatenate[Army, Arguments], Army],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        await self.store(await self.work_out(edit, *args, **kwargs))

    async def store(self, army: Army) -> None:
        self.draft = await self.services.write(drafts.revise, self.caller, self.draft, army)

    async def own_armies(self) -> list[Army]:
        return await self.services.read(drafts.own_armies, self.caller, self.draft.army.rules)

    async def scenarios(self) -> list[Scenario]:
        return await self.services.read(library.own_scenarios, self.caller.server)

    async def show(
        self,
        path: ArmyPath,
        *news: str,
        screen: Callable[[DraftPanel], DraftScreen] = DraftPanel.main,
        files: Sequence[Upload] = (),
    ) -> None:
        review, png, told = await self.work_out(jobs.paraded, await self.scenarios(), path)
        panel = DraftPanel(self.draft, review, path)
        shown = screen(panel)
        await answer(
            self.interaction,
            *panel.text(news, shown),
            view=layout(*shown.rows),
            uploads=[Upload("army.png", png, told), *files],
        )
