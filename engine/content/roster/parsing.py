"""A roster's file, zipped or not, XML or JSON, as plain tables and lists.

New Recruit's JSON is the XML put into tables, so the XML is put into the same ones.
"""

import json
import re
import zipfile
import zlib
from io import BytesIO
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from engine.content.limits import DEEPEST, LARGEST_UPLOAD, LONGEST_ELEMENT, MEGABYTE, MOST_VALUES
from engine.content.text import ZIP_MARKS, check_size, decode, quoted
from engine.content.toml_files import TOO_DEEP
from engine.core.refusals import BadSetup

LISTS = {"forces", "selections", "profiles", "characteristics", "rules", "categories", "costs"}
ROSTER_ENDINGS = (".ros", ".xml", ".json")
MOST_PACKED_FILES = 100
ENTRY_MARK = b"PK\x01\x02"


def parse(data: bytes) -> tuple[dict[str, Any], tuple[str, ...]]:
    """A table whose one key is the root element's name, with keys in lower case; and warnings."""
    check_size(data)
    text, warnings = decode(_unzipped(data) if data.startswith(ZIP_MARKS) else data)
    start = text.lstrip()
    if not start.startswith(("<", "{", "//")):
        raise BadSetup("What it holds is not a roster. Send an army file as it is, not zipped.")
    if re.search(r"(?i)<(!doctype )?html", start[:500]):
        raise BadSetup("This is a web page, and not a roster; attach the .rosz that was saved.")
    # Counted before parsing, since it is the parser that would use the memory.
    if sum(map(text.count, "<=" if start.startswith("<") else "{[,")) > MOST_VALUES:
        raise BadSetup(f"It holds more than {MOST_VALUES:,} values, the limit.")
    skipped = text.count("\n", 0, len(text) - len(start))
    return _xml(start, skipped) if start.startswith("<") else _json(text), warnings


def _unzipped(data: bytes) -> bytes:
    if data.count(ENTRY_MARK) > MOST_PACKED_FILES:
        raise BadSetup(f"The ZIP file holds more than {MOST_PACKED_FILES} files, the limit.")
    too_large = f"It unpacks to more than {LARGEST_UPLOAD // MEGABYTE} MB, the limit."
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            entry = _the_roster(archive.infolist())
            if entry.file_size > LARGEST_UPLOAD:
                raise BadSetup(too_large)
            with archive.open(entry) as packed:
                # With a size given, zipfile unpacks no more than that, whatever the entry claims.
                return packed.read(LARGEST_UPLOAD)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError):
        raise BadSetup("The ZIP file is damaged or cut short. Save the roster again.") from None


def _the_roster(entries: list[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    files = [e for e in entries if e.file_size and not e.filename.startswith(("__MACOSX/", "."))]
    rosters = [each for each in files if each.filename.lower().endswith(ROSTER_ENDINGS)] or files
    if len(rosters) != 1:
        raise BadSetup(f"The ZIP file should hold one roster, and holds {len(rosters)} files.")
    (entry,) = rosters
    if entry.flag_bits & 1:
        raise BadSetup("The ZIP file needs a password. Send the roster without one.")
    # zipfile cannot bound what the other methods unpack to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadSetup("The ZIP file is packed by an unusual method. Send the roster unpacked.")
    return entry


class _TableBuilder(ContentHandler):
    def __init__(self) -> None:
        self.document: dict[str, Any] = {}
        self.open: list[tuple[Any, list[str]]] = [(self.document, [])]

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        if len(self.open) > DEEPEST:
            raise BadSetup(TOO_DEEP)
        tag, parent = name.rpartition(":")[2].lower(), self.open[-1][0]
        element = [] if tag in LISTS else {key.lower(): value for key, value in attrs.items()}
        if isinstance(parent, list):
            parent.append(element)
        else:
            parent[tag] = element
        self.open.append((element, []))

    def characters(self, content: str) -> None:
        pieces = self.open[-1][1]
        if len(pieces) < MOST_VALUES:  # each line is a piece, and nothing that is read is so long
            pieces.append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        element, pieces = self.open.pop()
        if isinstance(element, dict) and (text := "".join(pieces).strip()):
            element["$text"] = text


def _xml(text: str, skipped_lines: int) -> dict[str, Any]:
    if re.search(f"<[^<]{{{LONGEST_ELEMENT}}}", text):
        raise BadSetup(f"It has an element of more than {LONGEST_ELEMENT:,} characters, the limit.")
    parser, tables = create_parser(forbid_dtd=True), _TableBuilder()
    parser.setContentHandler(tables)
    try:
        parser.feed(text)
        parser.close()
    except DefusedXmlException:
        raise BadSetup(
            "It has a DOCTYPE, which no roster has. XML entities are never expanded."
        ) from None
    except SAXParseException as error:
        line = (error.getLineNumber() or 1) + skipped_lines
        raise BadSetup(
            f"line {line}: This is not valid XML ({error.getMessage()}). Save the roster again."
        ) from None
    return tables.document


def _json(text: str) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(
            text,
            object_pairs_hook=lambda pairs: {key.lower(): value for key, value in pairs},
            parse_int=str,  # as in the XML, every value is text until it is known what it is for
            parse_float=str,
            parse_constant=str,
            strict=False,
        )
    except json.JSONDecodeError as error:
        near = quoted(text[max(error.pos - 20, 0) : error.pos + 20])
        raise BadSetup(
            f"line {error.lineno}: This is not valid JSON ({error.msg}), near {near}."
        ) from None
    except RecursionError:
        raise BadSetup(TOO_DEEP) from None
    return {"roster": document} if "forces" in document else document
