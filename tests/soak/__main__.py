"""Plays games through kills and outages, and fails if anything is lost, doubled or misordered."""

import argparse
import asyncio
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.soak.storm import Plan, Storm

SHOWN = 20


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--games", type=int, default=Plan.games, help="at once")
    parser.add_argument("--entrants", type=int, default=Plan.entrants, help="of the league")
    parser.add_argument("--kills", type=int, default=Plan.kills)
    parser.add_argument("--suspensions", type=int, default=Plan.suspensions)
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument("--minutes", type=float, default=Plan.minutes, help="at most")
    parser.add_argument(
        "--no-nonces", dest="nonces", action="store_false", help="ignore them, to see it fail"
    )
    plan = Plan(**vars(parser.parse_args()))
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # the bot goes too
    folder, began = Path(tempfile.mkdtemp(prefix="warpost-soak-")), time.monotonic()
    storm = Storm(plan, folder, print)
    found = asyncio.run(storm.run())
    took = time.monotonic() - began
    blows = f"{storm.kills} kills, {storm.workers_killed} more of workers"
    print(f"{blows} and {storm.suspensions} suspensions in {took:.0f} s")
    print("Met:", ", ".join(f"{kind}: {n}" for kind, n in sorted(storm.weather.seen.items())))
    print("Checked:", ", ".join(f"{n} {kind}" for kind, n in found.checked.items()))
    if found.faults:
        print(*found.faults[:SHOWN], f"The log and the database are in {folder}", sep="\n")
    else:
        shutil.rmtree(folder)
    print(found)
    return 1 if found.faults else 0


if __name__ == "__main__":
    sys.exit(main())
