"""How often a default skirmish changes hands in Discord. Exits with 1 if that is too often.

Whole games are played by taps, through the real bot on a simulated Discord. Whoever's turn it is
follows the panel to the end of that turn. The defender has no standing orders: they pick each
defence at random, and suggest what each Critical Miss costs. A hand-off is a visit that leaves the
game waiting for the other player, or over.
"""

import argparse
import asyncio
import random
import sys
from collections import Counter

from bot.demo.running import simulated_club
from tests.bot.harness import Table, controls, labels, public
from tests.bot.tapping import follow_the_panel

MOST = 1.2


async def decide(table: Table, member, chance: random.Random, *, wilful: bool) -> None:
    """Answer on the newest post. A wilful defender suggests any mishap, not the usual one."""
    post = table.last
    if "Parry" in labels(post):
        await member.click(post, label=chance.choice(["Parry", "Counter-attack"]))
    elif wilful and "Accept" not in labels(post):
        menu = controls(post)[0]
        await member.select(post, [chance.choice(menu.options).value], custom_id=menu.custom_id)
    else:
        await member.click(post, label=labels(post)[0])


async def play(seed: int, *, wilful: bool, asking: bool) -> Counter[str]:
    chance, tally, turns = random.Random(seed), Counter[str](), set()
    async with simulated_club(seed) as club:
        table = Table(club.env, club.clock, strict=None, new_bot=None, monkeypatch=None)
        members = {"west": table.mara, "east": table.tomas}
        await table.env.settle()
        await table.start()
        if asking:
            await table.ask_about_mishaps()
        while (state := await table.state()).deploying:
            await members[state.side].click(table.last, label="Deploy for me")
        while waiting := (state := await table.state()).waiting:
            turns.add((state.turn, state.side))
            if state.pending:
                tally["decisions"] += 1
                await decide(table, members[waiting.who], chance, wilful=wilful)
            else:
                await follow_the_panel(table, members[waiting.who])
            after = await table.state()
            if after.number == state.number:
                sys.exit(f"Game {seed} is stuck at: {public(table.here)[-1].content}")
            tally["hand-offs"] += not after.waiting or after.waiting.who != waiting.who
    return tally + Counter(turns=len(turns))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5)
    parser.add_argument("--wilful", action="store_true", help="suggest any mishap, at random")
    parser.add_argument("--asking", action="store_true", help="play with `standing accept ask`")
    options = parser.parse_args()
    tally = Counter[str]()
    for seed in range(options.games):
        tally += asyncio.run(play(seed, wilful=options.wilful, asking=options.asking))
    each_turn = tally["hand-offs"] / tally["turns"]
    print(
        f"{each_turn:.2f} hand-offs a turn, over {tally['turns']} turns and {tally['decisions']} "
        f"decisions. The target is {MOST}."
    )
    return 0 if each_turn <= MOST else 1


if __name__ == "__main__":
    sys.exit(main())
