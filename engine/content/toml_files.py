"""Reads TOML as people type it, into plain tables with keys in lower case, and writes it."""

import re
import tomllib
from typing import Any

import msgspec
import tomli_w

from engine.content.limits import DEEPEST, KILOBYTE, LARGEST_TOML
from engine.content.text import quoted
from engine.core.refusals import BadSetup

FORMAT = 1
TOO_DEEP = f"It is nested more than {DEEPEST} levels deep, the limit."

BASIC_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# tomllib needs time and memory by the square of a dotted key's length, so look before parsing.
ENDLESS_KEY = re.compile(rf"(?:\.[ \t]*+(?:[\w-]++|{BASIC_STRING}|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}")
# What a word processor or a rule book's habits put into a file. Strings and comments are
# matched too, so that nothing inside them is touched; an open one runs to the end of its line.
SLIPS = re.compile(
    r"""
      (?P<measure> (?<![\w.]) "? (?P<number>[0-9][0-9.]*+) (?: \+\+? | [ ]?in | ["”″]" | ''
                   | (?<=[0-9]) ["”″] ) (?= [ \t]*+ (?:[,\]}\#\n]|$) ) )
    | \#.* | "{3}(?s:.*?)(?:"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z)
    | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+'?
    | [“„] (?P<curly>[^„“”"\n]*+) [“”"] | ‘ (?P<single>[^‘’"\n]*+) ’
    | \b (?P<truth>(?i:true|false)) \b
    | (?P<space>[^\S\n\t ]|[\u200b\ufeff])
    """,
    re.VERBOSE,
)


def read_toml(text: str) -> dict[str, Any]:
    if len(text) > LARGEST_TOML:
        raise BadSetup(f"It is larger than {LARGEST_TOML // KILOBYTE} kB, the limit for TOML.")
    document: dict[str, Any] = _lowered(_parse(text), depth=0)
    version = document.pop("format", None)
    if version is None:
        raise BadSetup(f"It is not an army or a scenario: it lacks the line “format = {FORMAT}”.")
    if version != FORMAT and not (isinstance(version, str) and version.strip() == str(FORMAT)):
        raise BadSetup(f"format: This Warpost reads only “format = {FORMAT}”.")
    return document


def _parse(text: str) -> dict[str, Any]:
    try:
        try:
            return _loads(text)
        except tomllib.TOMLDecodeError:
            return _loads(SLIPS.sub(_mended, text))
    except tomllib.TOMLDecodeError as error:
        raise BadSetup(_syntax_fault(str(error), text)) from None
    except RecursionError:
        raise BadSetup(TOO_DEEP) from None
    except ValueError:
        raise BadSetup("It holds a number with thousands of digits.") from None


def _loads(text: str) -> dict[str, Any]:
    if ENDLESS_KEY.search(text):
        raise BadSetup(TOO_DEEP)
    return tomllib.loads(text)


def _mended(slip: re.Match[str]) -> str:
    match slip.lastgroup:
        case "measure" if not re.fullmatch(BASIC_STRING, slip[0]):
            # Whether a plus is harmless depends on the key, which is not known here.
            return f'"{slip["number"]}+"' if slip[0].endswith("+") else slip["number"]
        case "curly" | "single":
            return f'"{slip[slip.lastgroup]}"'
        case "truth":
            return slip[0].lower()
        case "space":
            return " "
    return slip[0]


def _syntax_fault(error: str, text: str) -> str:
    cause, _, place = error.rpartition(" (at ")
    fault = f"This is not valid TOML ({quoted(cause)[1:-1]})"
    if not (found := re.match(r"line (\d+)", place)):
        return f"end of the file: {fault}."
    line = text.split("\n")[int(found[1]) - 1]
    hint = ""
    if re.search(r"=\s*[0-9]+,[0-9]+\s*$", line[:200]):
        hint = " Write 1.5 for one and a half, and 1500 without a comma."
    elif cause == "Invalid value":
        hint = ' Words need quotes, as in side = "west".'
    return f"line {found[1]}: {fault}: {quoted(line)}.{hint}"


def _lowered(value: Any, depth: int) -> Any:
    if depth > DEEPEST:
        raise BadSetup(TOO_DEEP)
    if isinstance(value, list):
        return [_lowered(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    table: dict[str, Any] = {}
    for written, item in value.items():
        key, item = written.strip().lower(), _lowered(item, depth + 1)
        if key in table:
            raise BadSetup(f"The key {quoted(key)} is spelled in two ways. Keep to one.")
        table[key] = item
    return table


def write_toml(document: object) -> str:
    return tomli_w.dumps({"format": FORMAT, **_whole(msgspec.to_builtins(document))})


def _whole(value: Any) -> Any:
    """People write 6, not 6.0, and TOML has no None."""
    match value:
        case dict():
            return {key: _whole(item) for key, item in value.items() if item is not None}
        case list() | tuple():
            return [_whole(item) for item in value]
        case float() if value.is_integer():
            return int(value)
    return value
