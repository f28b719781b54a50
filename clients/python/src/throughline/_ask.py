from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from ._calls import AUTHORIZE, PREVIEW, RECORD, checked
from ._json import exact_json
from ._line import Line, Seat, fields_of
from ._mode import Mode
from ._operation import Operation, exact_operation, operation_digest
from ._transport import Data
from ._types import Approval, Decision, Invocation, InvocationResult, Preview

OperationSource: TypeAlias = Operation | Callable[[], Awaitable[Operation] | Operation]


@dataclass(frozen=True)
class Report:
    """How a run ended, for the ledger. `evidence` must be plain JSON."""

    result: InvocationResult
    evidence: Any = None


@dataclass(frozen=True)
class Inquiry:
    """It has no idempotency key of the caller's: one that outlived a crash would run the operation twice."""

    read: Callable[[], Awaitable[Operation]]
    justification: str | None
    approval_id: str | None


@dataclass(frozen=True)
class Asked:
    """A decision, with the exact operation and the session that it is about."""

    decision: Decision
    operation: Operation
    seat: Seat


async def ask(mode: Mode, line: Line, inquiry: Inquiry) -> Asked:
    given, operation, seat = await prepare(mode, line, inquiry)
    digest = operation_digest(operation)
    call = AUTHORIZE.send(line.gate.connection, given, lambda answer: checked(answer, seat.session.id, digest))
    return Asked(await mode.network(call), operation, seat)


async def foresee(mode: Mode, line: Line, inquiry: Inquiry) -> Preview:
    given, _, _ = await prepare(mode, line, inquiry)
    return await mode.network(PREVIEW.send(line.gate.connection, given))


async def request_approval(mode: Mode, line: Line, inquiry: Inquiry) -> Approval | None:
    while (await foresee(mode, line, inquiry)).outcome == "REQUIRE_APPROVAL":
        asked = await ask(mode, line, inquiry)
        approval, receipt = asked.decision.approval, asked.decision.receipt
        if receipt is None:
            return approval if asked.decision.outcome == "REQUIRE_APPROVAL" else None
        # Someone approved between the two calls, and the second spent it. The next approver is told that nothing ran.
        await record(mode, line, asked.seat, asked.operation.action, Report("FAILED", {"ran": False}), receipt.id)
        if inquiry.approval_id is not None or approval is None or approval.status != "CONSUMED":
            break
    return None


async def record(
    mode: Mode, line: Line, seat: Seat, name: str, report: Report, receipt_id: str | None, digest: str | None = None
) -> Invocation:
    given = {
        **fields_of(seat.session),
        "session_id": seat.session.id,
        "account": seat.account,
        "name": name,
        "result": report.result,
        "evidence": exact_json(report.evidence, "evidence"),
        "receipt_id": receipt_id,
        "operation_digest": digest,
    }
    return await mode.network(RECORD.send(line.gate.connection, given), finish=True)


async def operation_of(mode: Mode, source: OperationSource) -> Operation:
    """The operation as it stands now, with its snapshot taken."""
    operation: object = await mode.read(source)
    if not isinstance(operation, Operation):
        raise TypeError(f"The operation must be an Operation, and is of type {type(operation).__name__}.")
    return exact_operation(replace(operation, snapshot=await mode.read(operation.snapshot)))


async def prepare(mode: Mode, line: Line, inquiry: Inquiry) -> tuple[Data, Operation, Seat]:
    seat = await line.seat(mode)
    operation = await inquiry.read()
    given = {
        "operation": operation,
        "justification": inquiry.justification,
        "approval_id": inquiry.approval_id,
        "session_id": seat.session.id,
        "account": seat.account,
    }
    return given, operation, seat
