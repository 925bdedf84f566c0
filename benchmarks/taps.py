"""How many taps a turn takes in the panel: `python -m benchmarks.taps`.

The veteran chooses the orders of a quick game of each kind, and they are given through the real
bot on a simulated Discord. A click counts as one tap, and so does each choice in a select.
"""

import asyncio
from statistics import median

from bot.demo.running import simulated_club
from tests.bot.harness import Table
from tests.bot.tapping import play_by_taps


async def count(scenario: str) -> None:
    async with simulated_club(seed=1) as club:
        table = Table(club.env, club.clock, strict=None, new_bot=None, monkeypatch=None)
        await table.env.settle()
        await table.host.slash(table.channel, "setup", vote="off")
        await table.start(scenario=scenario, quick=True)
        turns = await play_by_taps(table, "veteran")
        orders = (await table.state()).number
    print(
        f"{scenario}: a median of {median(turns):g} taps a turn over {len(turns)} turns, "
        f"{sum(turns) / orders:.1f} for each order and decision"
    )


if __name__ == "__main__":
    for name in ("skirmish", "cross-the-bridge"):
        asyncio.run(count(name))
