"""The host's settings, from the environment or a `.env` file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from dotenv import dotenv_values
from platformdirs import user_data_path

from engine.core.refusals import BadSetup
from engine.store.transaction import Shards


@dataclass(frozen=True)
class Config:
    database: str = field(repr=False)
    token: str = field(default="", repr=False)
    api_url: str = ""
    gateway_url: str = ""
    shards: Shards = field(default_factory=Shards)
    sweep_seconds: int = 30

    @classmethod
    def from_environment(cls) -> "Config":
        written = {**dotenv_values(".env", encoding="utf-8-sig"), **os.environ}
        settings = {key: value.strip() for key, value in written.items() if value}
        default_file = user_data_path("warpost", appauthor=False) / "warpost.sqlite3"
        return cls(
            database=settings.get("DATABASE_URL", f"sqlite:///{default_file}"),
            token=settings.get("DISCORD_TOKEN", ""),
            api_url=settings.get("DISCORD_API_URL", "").rstrip("/"),
            gateway_url=settings.get("DISCORD_GATEWAY_URL", ""),
            shards=_shards(settings),
            sweep_seconds=_number("SWEEP_SECONDS", settings.get("SWEEP_SECONDS", "30"), least=1),
        )


def _shards(settings: Mapping[str, str]) -> Shards:
    total = _number("SHARD_COUNT", settings.get("SHARD_COUNT", "1"), least=1)
    listed = settings.get("SHARD_IDS", "").replace(",", " ").split()
    own = sorted({_number("SHARD_IDS", each, least=0) for each in listed}) or range(total)
    if own[-1] >= total:
        raise BadSetup(f"SHARD_IDS count from 0, and stay below SHARD_COUNT, which is {total}.")
    return Shards(total, tuple(own))


def _number(name: str, text: str, least: int) -> int:
    if not (text.isdecimal() and int(text) >= least):
        raise BadSetup(f"{name} takes whole numbers from {least}, not “{text}”.")
    return int(text)
