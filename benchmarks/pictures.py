"""What a picture costs, on real games, against its four targets. Exits with 1 if one is missed."""

import argparse
import platform
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from statistics import fmean, median, quantiles
from typing import NamedTuple

from rich.console import Console
from rich.progress import track
from rich.table import Table

from benchmarks.measures import encode_with_pillow
from benchmarks.played import ARMIES, BATTLE, brawl, game, scenes_of
from engine.core.scenario import TERRAIN
from engine.core.scene import Scene
from render.paint.png import encode
from render.picture import draw, picture
from render.words import Names

NAMES = Names("Mara", "Tomás")
SKIRMISHES = ("skirmish", "big-armies")
GAMES = 200
PICTURES_A_GAME = 25
EARLY = 500
BATTLES = 3
# Of the pictures in the battles, one in so many is followed by a chess board.
CHESS_EVERY = 20


class Measure(NamedTuple):
    name: str
    figure: str
    target: str
    met: bool


def cpu_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def memory(terrain: str) -> Measure:
    """Battles between every pair of armies, and skirmishes, with new names in each."""
    drawn, early = 0, 0.0
    for number in track(range(GAMES), "Memory", console=Console(stderr=True), transient=True):
        names = Names(f"Player {number}", f"Игрок {number}")
        for scene in _sampled(number, terrain):
            picture(scene, names)
            drawn += 1
            if drawn == EARLY:
                early = peak_megabytes()
    late = peak_megabytes()
    return Measure(
        f"Memory after {drawn:,} pictures over {GAMES} games, against after {EARLY}",
        f"{late / early:.2f} times ({late:.1f} MB, {early:.1f} MB)",
        "at most 1.1 times",
        late <= 1.1 * early,
    )


def _sampled(number: int, terrain: str) -> list[Scene]:
    """Scenes of one game: a skirmish, a brawl on the bridge, or a battle's first turns."""
    if number % 4 == 0:
        played = game(BATTLE, number, ARMIES[number // 4 % len(ARMIES)], terrain)
    elif number % 4 == 1:
        played = brawl(number, terrain)
    else:
        played = game(SKIRMISHES[number % 2], number, terrain=terrain)
    scenes = list(islice(scenes_of(played), 2 * PICTURES_A_GAME))
    return [scenes[n * len(scenes) // PICTURES_A_GAME] for n in range(PICTURES_A_GAME)]


def time_and_size(scenario: str, terrain: str) -> Iterator[Measure]:
    # Imported late, so that they do not pad the memory that is measured first.
    import cairosvg
    import chess
    import chess.svg

    def chess_board(pixels: int) -> None:
        cairosvg.svg2png(chess.svg.board(chess.Board(), size=round(pixels**0.5)).encode())

    played = partial(game, scenario, terrain=terrain)
    for scene in scenes_of(played(GAMES)):  # a bot that has been up for a while
        picture(scene, Names())
    chess_board(1000)
    ours, encoding, theirs, sizes = [], [], [], []
    scenes = [scene for n in range(BATTLES) for scene in scenes_of(played(GAMES + 1 + n))]
    for n, scene in enumerate(scenes):
        ours.append(cpu_ms(partial(picture, scene, NAMES)))
        sizes.append(len(encode(canvas := draw(scene, NAMES))))
        image = canvas.image()
        encoding.append(cpu_ms(partial(encode_with_pillow, image)))
        if n % CHESS_EVERY == 0:
            theirs.append(cpu_ms(partial(chess_board, image.width * image.height)))
    mean, slowest = fmean(ours), quantiles(ours, n=100)[-1]
    print(f"{len(scenes)} pictures: mean {mean:.1f} ms, 99th percentile {slowest:.1f} ms")
    yield Measure(
        "Time for a picture, against python-chess with cairosvg",
        f"{fmean(theirs) / mean:.1f} times faster ({mean:.1f} ms, {fmean(theirs):.0f} ms)",
        "at least 6 times faster",
        fmean(theirs) >= 6 * mean,
    )
    yield Measure(
        "Time for a picture, against encoding it alone with Pillow",
        f"{mean / fmean(encoding):.2f} times ({mean:.1f} ms, {fmean(encoding):.1f} ms)",
        "at most 2 times",
        mean <= 2 * fmean(encoding),
    )
    yield Measure(
        "Size of a picture",
        f"largest {max(sizes) / 1000:.0f} kB, median {median(sizes) / 1000:.0f} kB",
        "at most 250 kB",
        max(sizes) <= 250_000,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the long memory measure")
    parser.add_argument("--terrain", choices=TERRAIN.words, default=TERRAIN.default)
    parser.add_argument("--scenario", default=BATTLE, help="the one that is timed")
    asked = parser.parse_args()
    held = [] if asked.quick else [memory(asked.terrain)]
    measures = [*time_and_size(asked.scenario, asked.terrain), *held]
    table = Table("Measure", "Figure", "Target", "", title=f"Python {platform.python_version()}")
    for measure in measures:
        table.add_row(*measure[:3], "met" if measure.met else "[red]MISSED")
    Console().print(table)
    return 0 if all(measure.met for measure in measures) else 1


if __name__ == "__main__":
    sys.exit(main())
