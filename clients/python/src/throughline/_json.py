"""Values that JSON carries exactly, and their RFC 8785 form."""

import json
import math
import re
from dataclasses import is_dataclass
from datetime import date, time
from decimal import Decimal
from typing import TypeAlias

from ._errors import ThroughlineError

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

# Far past the server's own limit. It stops a cycle, or a deep value, before the stack does.
MAX_DEPTH = 256

MAX_SAFE_INTEGER = 2**53 - 1


def exact_json(value: object, name: str) -> Json:
    """A deep copy that survives JSON unchanged.

    `json.dumps` would turn the key 1 into "1", and the server would round a large integer. The gate would then judge
    something other than what runs.
    """

    def copy(item: object, path: str, depth: int) -> Json:
        if depth > MAX_DEPTH:
            raise refusal(name, f"contains itself, or is nested over {MAX_DEPTH} levels deep")
        if item is None or isinstance(item, bool):
            return item
        if isinstance(item, str):
            return exact_text(item, path)
        if isinstance(item, int | float):
            return exact_number(item, path)
        if isinstance(item, list | tuple):
            return [copy(each, f"{path}[{index}]", depth + 1) for index, each in enumerate(item)]
        if isinstance(item, dict):
            return {exact_key(key, path): copy(each, f"{path}.{key}", depth + 1) for key, each in item.items()}
        raise refusal(path, f"is of type {type(item).__name__}", remedy_for(item))

    return copy(value, name, 0)


def exact_key(key: object, path: str) -> str:
    if not isinstance(key, str):
        raise refusal(f"A key of {path}", f"is of type {type(key).__name__}", "Use strings as keys.")
    return exact_text(key, f"A key of {path}")


def exact_text(text: str, path: str) -> str:
    try:
        # Not `str(text)`, which is the name of an enum's member and not its value.
        return str.encode(text).decode()
    except UnicodeEncodeError:
        raise refusal(path, "holds a lone surrogate", "Send binary data as base64.") from None


def exact_number(number: int | float, path: str) -> int | float:
    if isinstance(number, float) and not math.isfinite(number):
        raise refusal(path, f"is {number}", "Send it as a string.")
    if abs(number) > MAX_SAFE_INTEGER:
        raise refusal(path, "is beyond 2^53", "Send it as a string.")
    if number == 0 and math.copysign(1, number) < 0:
        raise refusal(path, "is -0", "Send 0.")
    return float(number) if isinstance(number, float) else int(number)


def remedy_for(item: object) -> str:
    if isinstance(item, Decimal):
        return "Send str(value), or a whole number of the smallest unit."
    if isinstance(item, date | time):
        return "Send value.isoformat()."
    if isinstance(item, bytes | bytearray):
        return "Send binary data as base64."
    if isinstance(item, set | frozenset):
        return "Send sorted(value)."
    if is_dataclass(item):
        return "Send dataclasses.asdict(value)."
    if hasattr(item, "model_dump"):
        return 'Send value.model_dump(mode="json").'
    return "Convert it to plain JSON first."


def refusal(path: str, problem: str, remedy: str = "Convert it to plain JSON first.") -> ThroughlineError:
    return ThroughlineError("BAD_USER_INPUT", f"{path} {problem}, which JSON cannot carry exactly. {remedy}")


def canonical_json(value: Json) -> str:
    """The RFC 8785 form of what `exact_json` returned."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return "{" + ",".join([f"{canonical_json(key)}:{canonical_json(value[key])}" for key in keys]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([canonical_json(each) for each in value]) + "]"
    if isinstance(value, float):
        return canonical_float(value)
    return json.dumps(value, ensure_ascii=False)


def canonical_float(number: float) -> str:
    """Python and JavaScript choose the same digits, and differ in where they write an exponent."""
    if number.is_integer():
        return str(int(number))
    if abs(number) >= 1e-6:
        return format(Decimal(repr(number)), "f")
    return re.sub("e-0", "e-", repr(number))
