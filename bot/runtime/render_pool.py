"""Draws off the event loop, and draws a picture that goes to several channels only once."""

import asyncio
import hashlib
import io
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

import discord
import msgspec

from engine.core.scene import Scene
from render.names import Names
from render.picture import picture
from render.replay import animation
from render.words import alt_text

RECENT_PICTURES = 64
# Drawing holds the interpreter's lock, so more threads would only keep interactions waiting.
DRAWING_THREADS = 2


class Upload(NamedTuple):
    name: str
    data: bytes
    description: str | None = None

    def file(self) -> discord.File:
        return discord.File(io.BytesIO(self.data), self.name, description=self.description)


class RenderPool:
    def __init__(self) -> None:
        self._recent: OrderedDict[bytes, asyncio.Task[Upload]] = OrderedDict()
        self._slots = asyncio.Semaphore(DRAWING_THREADS)
        self._replaying = asyncio.Lock()

    async def draw(self, scene: Scene, names: tuple[str, str]) -> Upload:
        key = hashlib.blake2b(msgspec.msgpack.encode((scene, names)), digest_size=16).digest()
        if key not in self._recent:
            self._recent[key] = asyncio.create_task(self._draw(scene, Names(*names)))
            if len(self._recent) > RECENT_PICTURES:
                self._recent.popitem(last=False)
        return await asyncio.shield(self._recent[key])

    async def animate(self, scenes: Sequence[Scene], names: tuple[str, str], limit: int) -> Upload:
        """One replay at a time, so that replays never hold up the games' own pictures."""
        async with self._replaying:
            data = await asyncio.to_thread(animation, scenes, Names(*names), limit)
        return Upload("replay.webp", data, f"The whole game in {len(scenes)} pictures.")

    async def _draw(self, scene: Scene, names: Names) -> Upload:
        def drawn() -> Upload:
            return Upload("board.png", picture(scene, names), alt_text(scene, names))

        async with self._slots:
            return await asyncio.to_thread(drawn)
