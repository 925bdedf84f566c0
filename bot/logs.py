"""The log, which never holds a token."""

import logging
import re

import discord

INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s?'\"]+")


class Discreet(logging.Formatter):
    """Errors from the network quote their address, and an interaction's holds its token."""

    def __init__(self, token: str = "") -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = INTERACTION_TOKEN.sub(r"\1…", super().format(record))
        return line.replace(self._token, "…") if self._token else line


def start_logging(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(token))
    logging.basicConfig(level="WARNING", handlers=[handler])
    logging.getLogger("bot").setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it has no voice
