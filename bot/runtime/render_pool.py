"""Draws off the event loop, and draws a picture that goes to several channels only once."""

import asyncio
import hashlib
import io
from collections.abc import Sequence
from typing import NamedTuple

import discord
import msgspec
from async_lru import alru_cache

from engine.core.scene import Scene
from render.picture import picture
from render.replay import animation
from render.words import Names, alt_text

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
        self._slots = asyncio.Semaphore(DRAWING_THREADS)
        self._replaying = asyncio.Lock()
        self.draw = alru_cache(RECENT_PICTURES, key=_digest)(self._draw)

    async def animate(self, scenes: Sequence[Scene], names: tuple[str, str], limit: int) -> Upload:
        """Draw a replay: one at a time, so that replays never hold up the games' own pictures."""
        async with self._replaying:
            data = await asyncio.to_thread(animation, scenes, Names(*names), limit)
        return Upload("replay.webp", data, f"The whole game in {len(scenes)} pictures.")

    async def _draw(self, scene: Scene, players: tuple[str, str]) -> Upload:
        names = Names(*players)

        def drawn() -> Upload:
            return Upload("board.png", picture(scene, names), alt_text(scene, names))

        async with self._slots:
            return await asyncio.to_thread(drawn)


def _digest(scene: Scene, players: tuple[str, str]) -> bytes:
    """The cache's key, which is far smaller than the Scene."""
    return hashlib.blake2b(msgspec.msgpack.encode((scene, players)), digest_size=16).digest()
