"""The bot's two pools of workers, and the pictures that they have lately drawn."""

import io
from typing import NamedTuple

import discord
import msgspec
from async_lru import alru_cache

from bot.runtime import jobs
from bot.runtime.process_pool import ProcessPool
from engine.core.scene import Scene

RECENT_PICTURES = 64


class Upload(NamedTuple):
    name: str
    data: bytes
    description: str | None = None

    def file(self) -> discord.File:
        return discord.File(io.BytesIO(self.data), self.name, description=self.description)


class Pools:
    """What is slow has a pool of its own, so that it never holds up an order or a post."""

    def __init__(self) -> None:
        # The rules, the panel and pictures. One server may use two.
        self.foreground = ProcessPool(size=3, seconds=30, niceness=5)
        # Odds, replays, records, imports and the computer, with what processor time is left over.
        self.background = ProcessPool(size=2, seconds=60, niceness=15)
        # A picture that goes to several channels is drawn only once.
        self._recent = alru_cache(RECENT_PICTURES)(self._draw)

    async def start(self) -> None:
        await self.foreground.start()
        await self.background.start(lazily=True)

    async def close(self) -> None:
        await self.background.close()
        await self.foreground.close()

    async def draw(self, server: int, scene: Scene, players: tuple[str, str]) -> Upload:
        return await self._recent(server, msgspec.msgpack.encode(scene), players)

    async def _draw(self, server: int, packed: bytes, players: tuple[str, str]) -> Upload:
        return Upload("board.png", *await self.foreground.run(server, jobs.drawn, packed, players))
