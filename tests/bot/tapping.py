"""Gives any order by taps alone, or the nearest that the panel offers, and counts the taps."""

import re

from msgspec.structs import replace

from engine.battle.bridge.shunt import Shunt
from engine.battle.movement import Advance
from engine.battle.vehicles.transports import Disembark
from engine.computer import choose
from engine.core import orders as o
from engine.core.geometry import BEARINGS
from engine.core.table import square_centre
from tests.bot.harness import confirm, controls, labels, pick, select


class Tapper:
    def __init__(self, table, member):
        self.table, self.member = table, member
        self.panel = None
        self.taps = 0

    async def give(self, state, order):
        """Returns False if the panel refused it."""
        if isinstance(order, o.Answer | o.DeployAuto):
            self.panel = None
            return await self._choose(self.table.last, str(order))
        if self.panel is None or not self.panel.components:
            self.panel = (await self.click(self.table.last, "Give orders")).response
        if isinstance(order, o.End):
            await self.click(self.panel, "End turn")
            if "has not ended" in self.panel.content:
                await self.click(self.panel, "End turn anyway")
            self.panel = None
            return True
        await self._focus(state, o.units_of(order))
        if isinstance(order, o.Travel):
            await self._send(state, order)
        else:
            plain = {Shunt: {"aim": None}, Disembark: {"to": None}}.get(type(order), {})
            await self._choose(self.panel, str(replace(order, **plain)))
        if "Confirm" not in labels(self.panel):
            return False
        assert self.panel.attachments
        self.taps += 1
        self.panel = await confirm(self.member, self.panel)
        return True

    async def click(self, message, label):
        self.taps += 1
        return await self.member.click(message, label=label)

    async def _pick(self, prompt, *wanted):
        self.taps += len(wanted)
        await pick(self.member, self.panel, prompt, *wanted)

    async def _focus(self, state, units):
        if len(units) > 1:
            await self.click(self.panel, "Several units")
            if len(select(self.panel, "Units to move").options) == len(units) <= 10:
                await self.click(self.panel, "All of them")
            else:
                await self._pick("Units to move", *(f"{unit} ·" for unit in units[:10]))
        elif f"**{state.units[units[0]].title}**" not in self.panel.content:
            await self._pick("Another unit", f"{units[0]} ·")

    async def _send(self, state, order):
        if (other_gait := f"{order.verb.capitalize()} instead") in labels(self.panel):
            await self.click(self.panel, other_gait)
        if isinstance(order, Advance) and not select(self.panel, "Advance"):  # tanks only move
            order = o.Move(order.units, order.to)
        order = replace(order, units=order.units[:10], formation=None)
        to = replace(order.to, inches=None) if isinstance(order.to, o.Heading) else order.to
        if await self._choose(self.panel, str(replace(order, to=to))):
            return
        start = state.units[order.units[0]].centre
        goal = to.point if isinstance(to, o.Spot) else state.table.area.centre
        await self.click(self.panel, "To a square")
        square = state.table.square_at(goal)
        if columns := select(self.panel, "Column"):
            offered = [option.label for option in columns.options]
            await self._pick("Column", next((c for c in offered if c[-1] == square[0]), offered[0]))
        spot = o.Spot(square_centre(square), square)
        if not await self._choose(self.panel, str(replace(order, to=spot))):
            await self.click(self.panel, "Back")
            bearing = start.bearing_to(goal)
            way = min(BEARINGS, key=lambda d: abs((BEARINGS[d] - bearing + 180) % 360 - 180))
            await self._choose(self.panel, str(replace(order, to=o.Heading(way))))

    async def _choose(self, message, text):
        """Tap the button or the choice that stands for an order, if there is one."""
        for control in sorted(controls(message), key=lambda each: hasattr(each, "options")):
            values = [option.value for option in getattr(control, "options", ())]
            if control.custom_id.endswith(f":{text}"):
                await self.click(message, control.label)
                return True
            if value := next((each for each in values if _same(each, text)), None):
                self.taps += 1
                await self.member.select(message, [value], custom_id=control.custom_id)
                return True
        return False


async def play_by_taps(table, level="recruit"):
    """Returns the taps of each side's turn."""
    tappers = {"west": Tapper(table, table.mara), "east": Tapper(table, table.tomas)}
    turns, counted = [], 0
    while (state := await table.state()).waiting:
        tapper, order = tappers[state.waiting.who], choose(state, level)
        if state.pending:  # whoever's turn it is comes back later, by the newest post
            tappers[state.side].panel = None
        if not await tapper.give(state, order):
            assert not state.pending
            await tapper.give(state, order := o.End())
        assert (await table.state()).number > state.number, order
        if order == o.End():
            taps = sum(each.taps for each in tappers.values())
            turns, counted = [*turns, taps - counted], taps
    return turns


def _same(offered, wanted):
    """Alike, but for the order in which several units are listed."""
    return sorted(offered.replace(",", " ").split()) == sorted(wanted.replace(",", " ").split())


async def follow_the_panel(table, member):
    """One visit's orders: each unit that the panel puts forward attacks, or else closes in."""
    label = next(each for each in labels(table.last) if each.endswith(" orders") or "(" in each)
    panel, tried = (await member.click(table.last, label=label)).response, set()
    while "End turn" in labels(panel):
        unit = re.search(r"Orders for \*\*.* #(\d+)", panel.content)
        assault = select(panel, "Attack") or select(panel, "Charge")
        if unit and (unit[1], bool(assault)) not in tried and (assault or select(panel, "Move")):
            tried.add((unit[1], bool(assault)))
            await pick(
                member, panel, *((assault.placeholder, "") if assault else ("Move", "Toward"))
            )
            if sure := next((a for a in labels(panel) if a in ("Confirm", "Add to queue")), None):
                panel = await confirm(member, panel, sure)
        elif waiting := _not_yet_ordered(panel, tried):
            await pick(member, panel, "Another unit", waiting[0])
        else:
            panel = await confirm(member, panel, "End turn")
            if "End turn anyway" in labels(panel):
                await member.click(panel, label="End turn anyway")
            break


def _not_yet_ordered(panel, tried):
    """A unit's note is a list of its verbs, or else a sentence on why it cannot move."""
    able = (each for each in select(panel, "Another unit").options if each.description.islower())
    return [each.label for each in able if (each.value, each.description != "move") not in tried]
