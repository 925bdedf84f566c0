"""Decodes a file's bytes, and makes its text fit for a message."""

import math
import re
import unicodedata
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from engine.content.limits import LARGEST_UPLOAD, MEGABYTE
from engine.core.refusals import BadSetup
from engine.core.sides import named

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
DOS_END_OF_FILE = "\x1a"
# Old code pages cannot be told apart, so all are read as the commonest, with a warning.
ENCODINGS = [
    "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"
]  # fmt: skip
READ_AS_WINDOWS_1252 = "The file was read as Windows-1252. If names look wrong, save it as UTF-8."


def check_size(data: bytes) -> None:
    if len(data) > LARGEST_UPLOAD:
        raise BadSetup(f"The file is larger than {LARGEST_UPLOAD // MEGABYTE} MB, the limit.")


def is_roster(data: bytes) -> bool:
    """Whether it is packed, XML or JSON. No TOML file starts as they do."""
    start = data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    return data.startswith(ZIP_MARKS) or bool(re.match(rb"(?:```\w*\s+)?(?:[<{]|//)", start))


class Decoded(NamedTuple):
    text: str
    warnings: tuple[str, ...]


def decode(data: bytes) -> Decoded:
    check_size(data)
    # With no threshold, since a short file with unusual names looks like a mess to the library.
    matches = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = max(matches, key=_fit, default=None)
    text = _trimmed(match) if match else ""
    if match and not text.strip():
        raise BadSetup("The file is empty.")
    if not match or "\0" in text or not text.encode("ascii", "ignore"):
        raise BadSetup(
            "It is not a text file, or is damaged. Send a TOML file or a roster, saved as UTF-8."
        )
    text = _unfenced(text.replace("\r\n", "\n").replace("\r", "\n"))
    return Decoded(text, (READ_AS_WINDOWS_1252,) if match.encoding == "cp1252" else ())


def _fit(match: CharsetMatch) -> tuple[bool, int, bool]:
    """Rank by the syntax, which is ASCII. The library's own ranking is for prose."""
    text = _trimmed(match)
    return "\0" not in text, len(text.encode("ascii", "ignore")), match.encoding != "cp1252"


def _trimmed(match: CharsetMatch) -> str:
    return str(match).lstrip("\ufeff").rstrip(f"\0{DOS_END_OF_FILE}")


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


def letters(text: str) -> str:
    """For comparing untidy names: `Rapid-fire` and `Rapid Fire` are both `rapidfire`."""
    return re.sub(r"[\W_]+", "", text.lower())
