import json
import re
from dataclasses import fields, is_dataclass
from datetime import datetime
from importlib.resources import files
from typing import Literal, get_args, get_origin

import graphql

from support import ROOT
from throughline import _calls
from throughline._shape import camel


def test_the_version_is_the_products():
    version = re.search(r'^version = "(.+)"', (ROOT / "clients/python/pyproject.toml").read_text(), re.MULTILINE)[1]
    assert version == json.loads((ROOT / "package.json").read_bytes())["version"]


def test_it_tells_type_checkers_that_it_is_typed():
    assert (files("throughline") / "py.typed").is_file()


def test_every_document_fits_the_schema_and_so_does_what_its_answer_is_held_to():
    schema = graphql.build_schema((ROOT / "schema/schema.graphql").read_text("utf-8"))
    calls = [each for each in vars(_calls).values() if isinstance(each, _calls.Call)]
    assert calls
    for call in calls:
        assert graphql.validate(schema, graphql.parse(call.document)) == []
        assert_fits(call.answer, graphql.get_nullable_type(schema.get_type(call.kind.title()).fields[call.field].type))


def assert_fits(kind, declared):
    if get_origin(kind) is list:
        assert_fits(get_args(kind)[0], graphql.get_nullable_type(declared.of_type))
    elif get_origin(kind) is Literal:
        assert set(get_args(kind)) == set(declared.values)
    elif is_dataclass(kind):
        for each in fields(kind):
            inner = declared.fields[camel(each.name)].type
            optional = type(None) in get_args(each.type)
            assert optional == graphql.is_nullable_type(inner), f"{kind.__name__}.{each.name}"
            assert_fits(get_args(each.type)[0] if optional else each.type, graphql.get_nullable_type(inner))
    else:
        assert kind is {"ID": str, "String": str, "Int": int, "Boolean": bool, "DateTime": datetime}[declared.name]
