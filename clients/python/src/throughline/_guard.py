import inspect
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, TypeAlias, TypeVar

from ._account import is_same_account
from ._ask import Asked, Inquiry, Report, ask, record
from ._errors import NotAllowedError, ThroughlineError, unexpected_answer
from ._line import Line, Seat
from ._mode import Mode, not_awaited
from ._operation import Operation
from ._types import Approval, Decision, Receipt
from ._wait import OnFeedback, wait_for_approval

T = TypeVar("T")

OnPending: TypeAlias = Callable[[Approval, Decision], object]

MAX_ERROR_LENGTH = 2000

log = logging.getLogger("throughline")


@dataclass(frozen=True)
class Permit:
    """What a guarded function is given. `operation` is a private copy of what was authorised."""

    operation: Operation
    receipt: Receipt
    decision: Decision


@dataclass(frozen=True)
class Options:
    on_pending: OnPending | None
    on_feedback: OnFeedback | None
    wait: float | None
    outage: float
    name: str | None
    report: Callable[[Any], Report] | None
    on_record_error: Callable[[Exception], object] | None


async def run_guarded(
    mode: Mode, line: Line, inquiry: Inquiry, function: Callable[[Permit], Awaitable[T]], options: Options
) -> T:
    """Runs `function` only on ALLOW, and at most once. Once it has been called, the outcome is its own."""
    permit, asked = await ask_until_allowed(mode, line, inquiry, options)

    async def record_quietly(report: Callable[[], Report]) -> None:
        # A caller who took a failure here for the function's own would run it again.
        try:
            name = options.name or permit.operation.action
            seat = await renewed(mode, line, asked.seat)
            run = await record(mode, line, seat, name, report(), permit.receipt.id, permit.decision.operation.digest)
            if run.binding != "VERIFIED":
                raise ThroughlineError("CONFLICT", " ".join(map(str, run.reasons)))
        except Exception as error:
            try:
                await mode.call(options.on_record_error or warn, error)
            except Exception as another:
                warn(another)

    try:
        value = await function(permit)
    except BaseException as error:
        failure = error
        await record_quietly(lambda: report_of(failure))
        raise
    await record_quietly(lambda: options.report(value) if options.report else Report("SUCCEEDED"))
    return value


def check_guardable(function: object, mode: Mode) -> None:
    """Found out later, these would cost an approval."""
    if not callable(function):
        raise TypeError("guard needs a function to run.")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError("A generator cannot be guarded: it would run after its result had been recorded.")
    if mode.blocking and inspect.iscoroutinefunction(function):
        raise not_awaited(function)


async def ask_until_allowed(mode: Mode, line: Line, inquiry: Inquiry, options: Options) -> tuple[Permit, Asked]:
    end = monotonic() + (math.inf if options.wait is None else options.wait)
    answered: set[str] = set()
    while True:
        asked = await ask(mode, line, inquiry)
        decision, approval = asked.decision, asked.decision.approval
        if decision.outcome == "ALLOW" and decision.receipt:
            return Permit(asked.operation, decision.receipt, decision), asked
        if decision.outcome == "DENY" or approval is None:
            raise NotAllowedError(decision)

        if approval.id in answered:
            raise unexpected_answer("it asks to wait for a request that has ended")
        if options.on_pending:
            await mode.call(options.on_pending, approval, decision)
        left = end - monotonic()
        if not left > 0:
            raise NotAllowedError(decision)
        status = await wait_for_approval(
            mode, line.gate.connection, approval.id, left, options.outage, options.on_feedback
        )
        if status == "PENDING":
            raise NotAllowedError(decision)
        answered.add(approval.id)
        # A grant that no longer fits, or that another call spent, leads to a new request. Any other ending is final:
        # naming the request gets the gate's own account of it, where asking afresh would trouble the person again.
        if status not in ("APPROVED", "CONSUMED"):
            inquiry = replace(inquiry, approval_id=approval.id)


def report_of(error: BaseException) -> Report:
    text = (str(error) or type(error).__name__)[:MAX_ERROR_LENGTH].encode(errors="replace").decode()
    # Work that was cancelled or interrupted may or may not have had its effect.
    return Report("FAILED" if isinstance(error, Exception) else "UNKNOWN", {"error": text})


async def renewed(mode: Mode, line: Line, seat: Seat) -> Seat:
    """The run belongs to the account that was allowed it, whose token may have expired meanwhile."""
    if seat.account and seat.account.token:
        with suppress(Exception):
            account = await line.gate.read_account(mode)
            if is_same_account(account, seat.account):
                return Seat(seat.session, account)
    return seat


def warn(error: Exception) -> None:
    log.warning("An operation ran, but its result was not recorded: %s", error)
