"""The host's settings, from the environment or a `.env` file."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from dotenv import dotenv_values
from platformdirs import user_data_path

from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.store.transaction import Shards

LOG_LEVELS = ("INFO", "WARNING", "ERROR")


@dataclass(frozen=True)
class Config:
    database: str = field(repr=False)
    token: str = field(default="", repr=False)
    api_url: str = ""
    gateway_url: str = ""
    shards: Shards = field(default_factory=Shards)
    sweep_seconds: int = 30
    log_level: str = "INFO"

    @classmethod
    def from_environment(cls) -> "Config":
        written = [*_dotenv().items(), *os.environ.items()]
        settings = {key: value.strip() for key, value in written if value and value.strip()}
        default_file = user_data_path("warpost", appauthor=False) / "warpost.sqlite3"
        return cls(
            database=settings.get("DATABASE_URL", f"sqlite:///{default_file}"),
            token=settings.get("DISCORD_TOKEN", ""),
            api_url=_address(settings, "DISCORD_API_URL", "http").rstrip("/"),
            gateway_url=_address(settings, "DISCORD_GATEWAY_URL", "ws"),
            shards=_shards(settings),
            sweep_seconds=_number("SWEEP_SECONDS", settings.get("SWEEP_SECONDS", "30"), least=1),
            log_level=_log_level(settings.get("LOG_LEVEL", "INFO")),
        )

    def required_token(self) -> str:
        if not self.token:
            raise BadSetup(
                "DISCORD_TOKEN is not set. Put the bot's token in the environment or in .env."
            )
        if not re.fullmatch(r"[\w.-]+", self.token, re.ASCII):
            raise BadSetup(
                "DISCORD_TOKEN is not a token, which has only letters, digits, dots, dashes and "
                "underscores. Copy it from the bot's page, with nothing before or after it."
            )
        return self.token


def _dotenv() -> Mapping[str, str | None]:
    try:
        return dotenv_values(".env", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadSetup("The file .env is not in UTF-8. Save it again as that.") from None


def _address(settings: Mapping[str, str], name: str, scheme: str) -> str:
    address = settings.get(name, "")
    if address and not re.match(rf"{scheme}s?://[^/\s]", address):
        raise BadSetup(f"{name} starts with {scheme}:// or {scheme}s:// and a host.")
    return address


def _log_level(text: str) -> str:
    if text.upper() not in LOG_LEVELS:
        raise BadSetup(f"LOG_LEVEL is {listed(LOG_LEVELS, 'or')}, not “{text}”.")
    return text.upper()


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
