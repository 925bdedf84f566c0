"""A TOML file as a typed value, or a message that names the fault and its place."""

import tomllib
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from engine.core.refusals import BadSetup, did_you_mean

FORMAT = 1

Shape = TypeVar("Shape")


def read_toml(data: bytes) -> dict[str, Any]:
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadSetup("It is not a text file in UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise BadSetup(f"It is not valid TOML: {error}.") from None
    if (version := document.pop("format", None)) != FORMAT:
        raise BadSetup(f"It needs the line “format = {FORMAT}”, and has format {version}.")
    return document


def convert(document: dict[str, Any], shape: type[Shape]) -> Shape:
    _check_keys(document, inspect.type_info(shape), "")
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        raise BadSetup(f"{error}.") from None


def _check_keys(value: object, shape: inspect.Type, place: str) -> None:
    match value, shape:
        case _, inspect.UnionType(types=shapes):
            structs = [each for each in shapes if isinstance(each, inspect.StructType)]
            if len(structs) == 1:
                _check_keys(value, structs[0], place)
        case list(items), inspect.VarTupleType(item_type=inner):
            for number, item in enumerate(items, 1):
                _check_keys(item, inner, f"{place} {number}")
        case dict(table), inspect.StructType(fields=fields):
            known = {field.encode_name: field.type for field in fields}
            for key, item in table.items():
                if key not in known:
                    where = f" in{place}" if place else ""
                    raise BadSetup(f"Unknown key “{key}”{where}.{did_you_mean(key, known)}")
                _check_keys(item, known[key], f"{place} {key}")
