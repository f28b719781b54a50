"""The cases that test/client/cases.test.ts runs for the TypeScript SDK."""

import json
import time
from datetime import datetime, timezone
from hashlib import sha256
from unittest.mock import Mock

import jwt
import pytest

from support import ROOT
from throughline import (
    Client,
    InvalidReceiptError,
    McpCheck,
    NotAllowedError,
    Operation,
    ThroughlineError,
    operation_digest,
    verify_receipt,
)


def load(name):
    return json.loads((ROOT / f"test/client/cases/{name}.json").read_bytes())


def cases(name):
    return pytest.mark.parametrize("case", load(name)["cases"], ids=lambda case: case["name"])


@pytest.fixture
def session(gate):
    return Client(**gate.options, retries=1).open_session(**gate.owner)


@cases("digests")
def test_digest(case, session, gate):
    operation = Operation("agent.note", params=json.loads(case["params"]))
    if "refused" in case:
        with pytest.raises(ThroughlineError) as refusal:
            session.authorize(operation)
        assert str(refusal.value).startswith(case["refused"])
        assert (refusal.value.code, gate.proxy.inputs("authorize")) == ("BAD_USER_INPUT", [])
        return
    text = f'{{"action":"agent.note","params":{case["canonical"]},"snapshot":null,"targets":[]}}'
    digest = f"sha256:{sha256(text.encode()).hexdigest()}"
    assert operation_digest(operation) == digest
    assert session.authorize(operation).operation.digest == digest


@cases("bad-answers")
def test_bad_answer_is_never_permission(case, session, gate):
    field = case.get("field", "authorize")
    gate.proxy.spoil(field, case["fault"])
    function = Mock()
    operation = Operation("payments.refund" if case.get("asks") else "agent.note")
    with pytest.raises((ThroughlineError, NotAllowedError), match=case.get("message")) as refusal:
        session.guard(operation, function, outage=60 if "calls" in case else 0.2)
    assert refusal.value.code == case["code"]
    function.assert_not_called()
    if "calls" in case:
        assert len(gate.proxy.inputs(field)) == case["calls"]


BASE = load("receipts")
JWKS = {"keys": [{k: v for k, v in key.items() if k != "d"} for key in BASE["keys"] if key["kid"] != "foreign"]}


def token_of(case):
    def encode(part):
        return jwt.utils.base64url_encode(json.dumps(part).encode())

    claims = {k: v for k, v in (BASE["claims"] | case.get("claims", {})).items() if k not in case.get("without", [])}
    head = encode(BASE["header"] | case.get("header", {}))
    keys = [jwt.PyJWK(key).key for key in BASE["keys"] if key["kid"] == case.get("signer", "current")]
    signature = keys[0].sign(head + b"." + encode(claims)) if keys else b""
    return b".".join([head, encode(claims | case.get("edit", {})), jwt.utils.base64url_encode(signature)]).decode()


def outcome(check, *args, **kwargs):
    try:
        check(*args, **kwargs)
    except InvalidReceiptError as error:
        return error.code
    return "VALID"


@cases("receipts")
def test_receipt(case):
    names = {"project": "project", "acceptObserved": "accept_observed", "tolerance": "clock_tolerance"}
    assert case["expect"] == outcome(
        verify_receipt,
        case.get("token", token_of(case)),
        jwks=JWKS,
        operation=Operation(**BASE["operation"] | case.get("operation", {})),
        now=datetime.fromtimestamp(BASE["claims"]["iat"] + case.get("age", 0), timezone.utc),
        **{option: case[name] for name, option in names.items() if name in case},
    )


@cases("mcp-calls")
def test_mcp_call(case):
    check = McpCheck(**{"server": "shop", "jwks": JWKS} | case.get("options", {}))
    params = load("mcp-calls")["allowed"] | case.get("allowed", {})
    snapshot = params.pop("snapshot")
    iat = int(time.time()) - case.get("age", 0)
    digest = operation_digest(Operation("mcp.call", ["shop/refund"], params, snapshot))
    token = token_of({"claims": {"iat": iat, "exp": iat + 300, "operation": digest}})
    allowed = {"name": "refund", **params, "_meta": {"throughline/receipt": {"token": token, "snapshot": snapshot}}}
    calls = [allowed | change for change in case.get("calls", [{}] * len(case["expect"]))]
    assert [outcome(check.verify, call["name"], call["arguments"], call["_meta"]) for call in calls] == case["expect"]
