"""A member at the army builder's panel, who counts their taps."""

from discord import SelectMenu

from tests.bot.harness import controls, labels, pick


class AtThePanel:
    def __init__(self, member, panel):
        self.member, self.panel = member, panel
        self.taps = 0

    @classmethod
    async def by(cls, table, command, member=None, **options):
        member = member or table.mara
        answer = await member.slash(table.channel, command, **options)
        assert answer.response.ephemeral
        return cls(member, answer.response)

    @property
    def text(self):
        return self.panel.content

    @property
    def buttons(self):
        return labels(self.panel)

    def options(self, prompt=""):
        menus = (each for each in controls(self.panel) if isinstance(each, SelectMenu))
        return [o for menu in menus if menu.placeholder.startswith(prompt) for o in menu.options]

    async def tap(self, *buttons):
        for label in buttons:
            self.taps += 1
            answer = await self.member.click(self.panel, label=label)
            assert not answer.followups
        return answer

    async def pick(self, prompt, *wanted):
        """One tap opens a select, and another chooses."""
        self.taps += 1 + len(wanted)
        assert not (await pick(self.member, self.panel, prompt, *wanted)).followups

    async def fill(self, button, **typed):
        """Submit a box as a client does: what is not changed goes back as it was shown."""
        box = await self.tap(button)
        values = {}
        for field in (each["component"] for each in box.modal["components"]):
            ticked = [each["value"] for each in field.get("options", ()) if each.get("default")]
            value = typed.pop(field["custom_id"].split()[1], ticked or field.get("value", ""))
            values[field["custom_id"]] = value
        assert not typed
        assert not (await self.member.submit_modal(box, values)).followups
