"""A worker process: its loop, and the jobs that are more than one function of the engine.

It loads the engine and the renderer, and neither discord.py nor SQLAlchemy.
"""

import gc
import gzip
import math
import os
import pickle
import signal
import struct
import sys
import threading
import time
import traceback
from itertools import dropwhile

from engine.content.importing import import_army, import_scenario
from engine.content.text import decode
from engine.core.army import Army
from engine.core.prose import count
from engine.core.scenario import Scenario
from engine.core.scene import Scene
from engine.formats.records import SavedRecord, write_record
from engine.formats.saving import load_events
from render.picture import picture
from render.replay import animation
from render.words import Names, alt_text

LENGTH = struct.Struct("!Q")  # of the pickled answer that follows it
OVERDUE = 75  # the exit status of a worker that has run out of time


def drawn(scene: Scene, players: tuple[str, str]) -> tuple[bytes, str]:
    names = Names(*players)
    return picture(scene, names), alt_text(scene, names)


def replayed(saved: SavedRecord, players: tuple[str, str], limit: int) -> tuple[bytes, str]:
    scenes = saved.load().scenes()
    return animation(scenes, Names(*players), limit), f"The whole game in {len(scenes)} pictures."


def replayed_turn(
    saved: list[bytes], players: tuple[str, str], limit: int
) -> tuple[bytes, str] | None:
    """From where a turn begins in these entries. None if that has been taken back."""
    events = (event for each in saved for event in load_events(each))
    begun = dropwhile(lambda event: event.scene.kind != "turn", events)
    if not (scenes := [event.shown for event in begun if event.pictured]):
        return None
    names, first = Names(*players), scenes[0]
    title = f"{names.of(first.side)}'s turn {first.turn}, in {count(len(scenes), 'picture')}."
    return animation(scenes, names, limit), title


def record_file(saved: SavedRecord, limit: int) -> tuple[str, bytes]:
    name, data = f"game-{saved.record.game}.json", write_record(saved.load())
    return (name, data) if len(data) <= limit else (f"{name}.gz", gzip.compress(data))


def imported(
    kind: str, data: bytes, filename: str, known: list[Scenario]
) -> tuple[Army | Scenario, tuple[str, ...]]:
    if kind == "army":
        return import_army(data, filename, known)
    return import_scenario(data), decode(data).warnings


def collect_less_often() -> None:
    """What is loaded by now lives for ever, and most of what a job makes dies with the job."""
    gc.freeze()
    gc.set_threshold(20_000)


def serve(seconds: float, niceness: int) -> None:
    """Answer pickled calls until the bot closes the pipe, or dies.

    The deadline is in processor time, so a busy or sleeping machine cuts no job short.
    """
    for number in (signal.SIGTERM, signal.SIGINT):  # the bot needs it while finishing its answers
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    calls, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    deadline = math.inf

    def watch() -> None:
        while time.process_time() < deadline:
            time.sleep(min(seconds / 4, 1))
        os._exit(OVERDUE)

    threading.Thread(target=watch, daemon=True).start()
    collect_less_often()
    while True:
        call = pickle.load(calls)
        deadline = time.process_time() + seconds
        try:
            answer = pickle.dumps(call.outcome())
        except Exception:
            answer = pickle.dumps(traceback.format_exc())
        deadline = math.inf
        answers.write(LENGTH.pack(len(answer)) + answer)
        answers.flush()


if __name__ == "__main__":
    try:
        serve(float(sys.argv[1]), int(sys.argv[2]))
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):  # the bot has gone
        os._exit(0)
