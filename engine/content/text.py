"""Bytes as the text that their author saw, and that text made fit for a message."""

import json
import re
import unicodedata

from engine.content.limits import LARGEST_UPLOAD, MEGABYTE
from engine.core.refusals import BadSetup
from engine.core.sides import named

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
DOS_END_OF_FILE = "\x1a"


def check_size(data: bytes) -> None:
    if len(data) > LARGEST_UPLOAD:
        raise BadSetup(f"The file is larger than {LARGEST_UPLOAD // MEGABYTE} MB, the limit.")


def is_roster(data: bytes) -> bool:
    """Whether it is packed, XML or JSON. No TOML file starts as they do."""
    start = data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    return data.startswith(ZIP_MARKS) or bool(re.match(rb"(?:```\w*\s+)?[<{]", start))


def decode(data: bytes) -> str:
    check_size(data)
    encoding = json.detect_encoding(data)  # it suits any format that starts in ASCII
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding not in ("utf-8", "utf-32-be"):  # a video also starts with zeros
            name = encoding.removesuffix("-sig").upper()
            raise BadSetup(f"The file starts as {name} text, but is damaged.") from None
        text = data.decode("windows-1252", errors="replace")  # what Notepad calls ANSI
    text = text.lstrip("\ufeff").rstrip(f"\0{DOS_END_OF_FILE}")
    if "\0" in text:
        raise BadSetup("It is not a text file. Send a TOML file or a roster.")
    if not text.strip():
        raise BadSetup("The file is empty.")
    return _unfenced(text.replace("\r\n", "\n").replace("\r", "\n"))


def _unfenced(text: str) -> str:
    """Copied out of a chat, it comes inside a code block. Its lines keep their numbers."""
    return re.sub(r"(?m)^```\w*[ \t]*$", "", text) if text.lstrip().startswith("```") else text


def is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs") or character in REORDERING


def tidy(text: str) -> str:
    """On one line, and with nothing that a sentence would take for a player's name."""
    return named(unicodedata.normalize("NFC", " ".join(text.split())), "(west)", "(east)")


def printable(text: str, longest: int) -> str:
    """Tidy, without control characters, and cut short if it must be."""
    start = " ".join(text[: longest * 8].split())
    if not start.isprintable():
        start = "".join(each for each in start if not is_control(each))
    kept = tidy(start)
    return kept if len(kept) <= longest else kept[: longest - 1].rstrip() + "…"


def quoted(text: str) -> str:
    return f"“{printable(text, 60)}”"
