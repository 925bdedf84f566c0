"""The log, which never holds a token or the secret of a game's dice."""

import logging
import re

import discord

INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s?'\"]+")
DICE_SECRET = re.compile(r"\b[0-9a-f]{64}\b")


class RedactingFormatter(logging.Formatter):
    """The network's errors quote an address with its token, and PostgreSQL's a whole row."""

    def __init__(self, token: str = "") -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = INTERACTION_TOKEN.sub(r"\1…", DICE_SECRET.sub("…", super().format(record)))
        return line.replace(self._token, "…") if self._token else line


def start_logging(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token))
    logging.basicConfig(level="WARNING", handlers=[handler])
    logging.getLogger("bot").setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it has no voice
