import asyncio
import time
from datetime import datetime, timedelta, timezone
from types import SimpleNamespace

import pytest

from support import REFUND
from throughline import (
    AccountProof,
    AsyncMcpCheck,
    Client,
    InvalidReceiptError,
    McpCheck,
    Operation,
    VerifiedReceipt,
    operation_digest,
    verify_receipt,
)
from throughline._mcp import MAX_REMEMBERED_RECEIPTS, ReceiptMemory


@pytest.fixture
def session(gate):
    return Client(**gate.options, account=AccountProof(provider="acme", id="ana")).open_session(**gate.owner)


def test_the_gates_own_receipt_is_read_whole(gate, session):
    permit = session.guard(REFUND, lambda permit: permit, on_pending=gate.approving)
    receipt = verify_receipt(permit.receipt.token, jwks=gate.server.jwks, operation=REFUND, project=gate.project)
    assert receipt == VerifiedReceipt(
        id=permit.receipt.id,
        issuer=receipt.issuer,
        issued_at=receipt.issued_at,
        expires_at=receipt.issued_at + timedelta(minutes=5),
        caller="key:agent",
        account=session.current.principal.account,
        session_id=session.id,
        project=gate.project,
        agent="bot",
        task="task",
        operation_digest=operation_digest(REFUND),
        contract_digest=session.current.contract.digest,
        approval_id=permit.decision.approval.id,
        observed=None,
        policy_revision=permit.decision.policy_revision,
        ledger_index=receipt.ledger_index,
    )
    assert permit.receipt.token not in repr(permit)
    with pytest.raises(TypeError, match="parsed JSON"):
        verify_receipt(permit.receipt.token, jwks="jwks.json", operation=REFUND)


def test_a_store_of_ones_own_must_say_true(gate, session):
    operation = Operation("mcp.call", ["shop/refund"], {"arguments": {}})
    token = session.guard(operation, lambda permit: permit.receipt.token, on_pending=gate.approving)
    call = ("refund", {}, {"throughline/receipt": {"token": token}})
    options = {"server": "shop", "jwks": gate.server.jwks}

    async def new(_receipt):
        return True

    assert asyncio.run(AsyncMcpCheck(**options, spend=new).verify(*call)).agent == "bot"
    with pytest.raises(TypeError, match="is async"):
        McpCheck(**options, spend=new).verify(*call)
    with pytest.raises(InvalidReceiptError, match="used before"):
        McpCheck(**options, spend=lambda _: "INSERT 0 0").verify(*call)


def test_a_full_memory_refuses_what_it_has_forgotten_and_takes_what_is_newer():
    spend, now = ReceiptMemory(), int(time.time())

    def receipt(id, at):
        return SimpleNamespace(id=id, issued_at=datetime.fromtimestamp(at, timezone.utc))

    assert all(spend(receipt(n, now + (n > 0))) for n in range(MAX_REMEMBERED_RECEIPTS))
    assert not spend(receipt(0, now))
    assert spend(receipt("one more", now + 1))
    with pytest.raises(InvalidReceiptError, match="older than this server's memory"):
        spend(receipt(0, now))
