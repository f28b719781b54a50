import json
import random
import struct
import subprocess
from collections import OrderedDict
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, IntEnum

import pydantic
import pytest

from support import ROOT
from throughline import Operation, ThroughlineError, operation_digest
from throughline._json import MAX_SAFE_INTEGER, canonical_json, exact_json

CHARACTERS = [(0, 0x7F), (0x80, 0x7FF), (0x2000, 0x202F), (0xD7F0, 0xD7FF), (0xE000, 0xFFFF), (0x10000, 0x10FFFF)]


def generated(rng, depth=0):
    def text():
        return "".join(chr(rng.randint(*rng.choice(CHARACTERS))) for _ in range(rng.randrange(4)))

    def any_bits():
        (number,) = struct.unpack("d", rng.randbytes(8))
        return number if abs(number) <= MAX_SAFE_INTEGER else any_bits()

    leaves = [
        text,
        any_bits,
        lambda: rng.choice([None, True, False]),
        lambda: rng.randint(-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER),
        lambda: rng.uniform(-1, 1) * 10 ** rng.randint(-12, 15),
        lambda: float(f"{rng.randint(1, 999)}e{rng.randint(-12, 12)}"),
        lambda: 2.0 ** rng.randint(-1074, 52),
    ]
    containers = [
        lambda: [generated(rng, depth + 1) for _ in range(rng.randrange(6))],
        lambda: {text(): generated(rng, depth + 1) for _ in range(rng.randrange(6))},
    ]
    return rng.choice(containers if depth < 2 else leaves)()


def test_the_canonical_form_is_the_servers():
    rng = random.Random(8785)
    values = [generated(rng) for _ in range(5000)]
    script = """import { json } from "node:stream/consumers";
        import { canonicalJson } from "./dist/src/model/digest.js";
        console.log(JSON.stringify((await json(process.stdin)).map(canonicalJson)));"""
    command = ["node", "--input-type=module", "--eval", script]
    theirs = json.loads(subprocess.check_output(command, input=json.dumps(values).encode(), cwd=ROOT))
    for value, expected in zip(values, theirs, strict=True):
        assert canonical_json(exact_json(value, "value")) == expected


class Currency(str, Enum):
    EURO = "EUR"


class Level(IntEnum):
    HIGH = 3


class Colour(Enum):
    RED = "red"


@dataclass
class Line:
    cents: int


class Model(pydantic.BaseModel):
    cents: int


def test_what_is_a_json_value_by_another_name_is_exact():
    exact = exact_json(OrderedDict([(Currency.EURO, (Currency.EURO, Level.HIGH, True))]), "value")
    assert repr(exact) == "{'EUR': ['EUR', 3, True]}"


CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (Decimal("19.99"), r"params.a is of type Decimal.*str\(value\)"),
        (datetime(2030, 1, 1), "params.a is of type datetime.*isoformat"),
        (date(2030, 1, 1), "params.a is of type date,.*isoformat"),
        (b"1", "params.a is of type bytes.*base64"),
        ({1}, "params.a is of type set.*sorted"),
        (Line(1), "params.a is of type Line.*asdict"),
        (Model(cents=1), "params.a is of type Model.*model_dump"),
        (Colour.RED, "params.a is of type Colour"),
        (iter([1]), "params.a is of type list_iterator"),
        (float("nan"), "params.a is nan"),
        (10**400, r"params.a is beyond 2\^53"),
        ({1: "one"}, "A key of operation.params.a is of type int"),
        ("\ud83d" + "\ude00", "params.a holds a lone surrogate"),
        (CYCLE, "params contains itself"),
    ],
    ids=lambda each: each if isinstance(each, str) and each.isascii() else "",
)
def test_anything_else_is_refused_by_name(value, message):
    with pytest.raises(ThroughlineError, match=message) as refusal:
        operation_digest(Operation("agent.note", params={"a": value}))
    assert refusal.value.code == "BAD_USER_INPUT"


@pytest.mark.parametrize("targets", ["order/1", [1]])
def test_targets_are_a_list_of_strings(targets):
    with pytest.raises(ThroughlineError, match="targets must be a list of strings"):
        operation_digest(Operation("agent.note", targets))
