"""The terms of a game in words, alike wherever they are shown."""

from bot.messages.text import plain
from engine.core.scenario import House
from engine.service.durations import exactly


def clock_words(clock: int) -> str:
    return f"{exactly(clock)} a turn" if clock else "no time limit"


def house_words(house: House) -> str:
    return plain(", ".join(f"{key} = {value}" for key, value in house.items()))
