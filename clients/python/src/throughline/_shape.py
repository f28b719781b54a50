"""One dataclass says both what a document selects and what its answer must hold."""

import re
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from ._errors import unexpected_answer

T = TypeVar("T")


def camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def selection(kind: Any) -> str:
    if is_dataclass(kind):
        return "{ " + " ".join(f"{camel(each.name)} {selection(each.type)}".strip() for each in fields(kind)) + " }"
    return selection(get_args(kind)[0]) if get_args(kind) else ""


def shaped(kind: type[T], value: object, path: str) -> T:
    """Holds whatever is at the other end to what the schema promises."""
    return cast(T, read(kind, value, path))


def read(kind: Any, value: object, path: str) -> object:
    if type(None) in get_args(kind):
        return None if value is None else read(get_args(kind)[0], value, path)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        names = [(each.type, camel(each.name)) for each in fields(kind)]
        return kind(*(read(inner, value.get(name), f"{path}.{name}") for inner, name in names))
    if get_origin(kind) is list and isinstance(value, list):
        return [read(get_args(kind)[0], each, path) for each in value]
    if kind is datetime and isinstance(value, str):
        try:
            return datetime.fromisoformat(value.replace("Z", "+00:00"))
        except ValueError:
            raise unexpected_answer(f"{path} is not a time") from None
    # A later server may add to an enum.
    if type(value) is (str if get_origin(kind) is Literal else kind):
        return value
    raise unexpected_answer(f"{path} is missing or malformed")
