"""How much there is to read in one side's turn of a battle. Exits with 1 if it is too much.

The game in `scripted_battle/` is played through the real bot on a simulated Discord, an order at
a time, as the panel gives them. Its armies, orders and dice are fixed, so only wording counts.
"""

import argparse
import asyncio
import sys
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from bot.demo.page import write_page
from bot.demo.running import PATIENCE, simulated_club
from engine.content.importing import import_army, import_scenario
from engine.core.dice import SeededDice
from engine.core.sides import SIDES
from engine.runner import GameDice
from engine.service.starting import Offer, Player, start_game
from engine.store.games import Terms
from engine.store.outbox import thread_lane
from tests.bot.harness import DAY, public

GAME = Path(__file__).with_name("scripted_battle")
MOST = 3019 // 2  # half of what there was when every post had its waiting line and long dice


async def posts_by_turn(page: Path | None) -> list[list[str]]:
    """The text of each turn's posts, up to and with the one that hands the game over."""
    scenario = import_scenario((GAME / "scenario.toml").read_bytes())
    armies = {s: import_army((GAME / f"{s}.toml").read_bytes(), "army.toml")[0] for s in SIDES}
    async with simulated_club(seed=1) as club:
        await club.env.settle()
        members = {"west": club.mara, "east": club.tomas}
        west, east = (Player(members[side].id, members[side].name) for side in SIDES)
        terms = Terms(scenario=scenario, clock=2 * DAY, quick=True)
        here = club.channel.id
        offer = Offer(terms, here, here, "west", armies["west"], east, armies["east"])
        await club.bot.database.write(start_game, club.guild.id, west, offer)
        await club.bot.deliveries.done(thread_lane(1), PATIENCE)
        thread, state = await club.thread(), (await club.game()).state
        turns: list[list[str]] = []
        read = 0
        for line in (GAME / "orders.txt").read_text().splitlines():
            side, order = line.split(": ")
            answer = await members[side].slash(thread, "orders", text=order)
            before, state = state, (await club.game()).state
            if state.number == before.number:
                sys.exit(f"“{line}” was refused: {answer.response and answer.response.content}")
            if state.result or (state.turn, state.side) != (before.turn, before.side):
                posts = public(thread)
                turns += [] if before.deploying else [[post.content for post in posts[read:]]]
                read = len(posts)
        if page:
            write_page(club, thread, page)
    return turns


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", type=Path, help="a folder for the thread as a web page")
    if page := parser.parse_args().page:
        page.mkdir(exist_ok=True)
    with patch.object(GameDice, "__call__", lambda _, number: SeededDice(f"order {number}")):
        turns = asyncio.run(posts_by_turn(page))
    sizes = [sum(map(len, posts)) for posts in turns]
    print("Characters in each turn:", *sizes)
    print(
        f"A mean of {mean(map(len, turns)):.1f} posts and {mean(sizes):,.0f} characters over "
        f"{len(turns)} turns, {mean(len(posts[-1]) for posts in turns):.0f} of them in the last "
        f"post. The target is {MOST:,}."
    )
    return 0 if mean(sizes) <= MOST else 1


if __name__ == "__main__":
    sys.exit(main())
