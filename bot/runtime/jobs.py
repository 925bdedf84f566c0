"""A worker process: its loop, and the jobs that are more than one function of the engine.

It loads the engine and the renderer, and neither discord.py nor SQLAlchemy.
"""

import copyreg
import gc
import gzip
import os
import pickle
import signal
import struct
import sys
import traceback
from contextlib import suppress
from itertools import dropwhile

import msgspec

from engine.content.builder.editing import ArmyPath
from engine.content.builder.review import Review, company_of, review
from engine.content.importing import import_army, import_scenario
from engine.content.text import decode
from engine.core.army import Army
from engine.core.onlooker import kit_of
from engine.core.prose import count
from engine.core.scenario import Scenario
from engine.core.scene import Event, Scene
from engine.core.special_rules import SCORING
from engine.core.state import State
from engine.formats.records import SavedRecord, write_record
from engine.formats.saving import dump_state, load_events, recent_state
from render.comparing import both_in_words, picture_of
from render.parade import Paraded, parade_in_words, parade_picture
from render.picture import picture
from render.replay import animation
from render.words import Names, alt_text

LENGTH = struct.Struct("!Q")  # of the pickled answer that follows it
PIPE_BYTES = 1 << 18
SCENES = msgspec.msgpack.Decoder(Scene)


def unpacked(packed: bytes) -> Scene:
    return SCENES.decode(packed)


# msgspec is several times quicker than pickle, and a state has to be saved in any case.
copyreg.pickle(State, lambda state: (recent_state, (dump_state(state),)))
copyreg.pickle(Scene, lambda scene: (unpacked, (msgspec.msgpack.encode(scene),)))


def drawn(packed: bytes, players: tuple[str, str]) -> tuple[bytes, str]:
    scene, names = unpacked(packed), Names(*players)
    return picture(scene, names), alt_text(scene, names)


def drawn_side_by_side(event: Event, players: tuple[str, str]) -> tuple[bytes, str]:
    names = Names(*players)
    return picture_of(event, names), both_in_words(event, names)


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


def paraded(army: Army, known: list[Scenario], path: ArmyPath) -> tuple[Review, bytes, str]:
    """A draft's review, its picture, and that in words."""
    seen, cards = review(army, known, path), []
    for entry, unit, price in zip(army.unit, seen.units, seen.prices, strict=True):
        card = Paraded(
            entry.name or entry.type or "", entry.points or price, note=company_of(entry)
        )
        if unit:
            models = tuple((model.profile.figure, model.profile.base) for model in unit.models)
            card = card._replace(
                name=unit.name, models=models, kit=kit_of(unit), scoring=entry.has(SCORING)
            )
        cards.append(card)
    total = f"{army.points or sum(seen.prices):,} points"
    png = parade_picture(army.name, total, cards, path[0] if path else None)
    return seen, png, parade_in_words(army.name, cards)


def collect_less_often() -> None:
    """What is loaded by now lives for ever, and most of what a job makes dies with the job."""
    gc.freeze()
    gc.set_threshold(5_000)


def allow(seconds: float) -> None:
    """Have the system end this process after so much more processor time, whatever it is doing.

    So a busy or sleeping machine cuts no job short. Windows has only the pool's own timeout.
    """
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def ran_out_of_time(status: int | None) -> bool:
    return sys.platform != "win32" and status == -signal.SIGPROF


def widen(pipe: int) -> None:
    """So that a picture goes through in one write. The system may refuse, which only slows it."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def serve(seconds: float, niceness: int) -> None:
    """Answer pickled calls until the bot closes the pipe, or dies."""
    for number in (signal.SIGTERM, signal.SIGINT):  # the bot needs it while finishing its answers
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    calls, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    widen(answers.fileno())
    collect_less_often()
    while True:
        call = pickle.load(calls)
        allow(seconds)
        try:
            answer = pickle.dumps(call.outcome())
        except Exception:
            answer = pickle.dumps(traceback.format_exc())
        allow(0)  # no limit
        answers.write(LENGTH.pack(len(answer)) + answer)
        answers.flush()


def main() -> None:
    try:
        serve(float(sys.argv[1]), int(sys.argv[2]))
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):  # the bot has gone
        os._exit(0)
