from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ._account import AccountSource
from ._ask import Inquiry, OperationSource, Report, ask, foresee, operation_of, record, request_approval
from ._calls import FIND_APPROVAL, FIND_SESSION, present
from ._connection import Connection, endpoint_of, key_of
from ._errors import ThroughlineError
from ._guard import OnPending, Options, Permit, check_guardable, log, run_guarded
from ._line import Contract, Gate, Line, fields_of, open_line, resuming
from ._mode import ASYNC, Mode
from ._route import Route, route_to
from ._types import Approval, ApprovalStatus, Decision, Invocation, InvocationResult, Preview, SessionDetails
from ._wait import DEFAULT_OUTAGE, OnFeedback, wait_for_approval

T = TypeVar("T")

# The sessions whose `with` blocks this code is in, innermost last.
entered: ContextVar[tuple[Line, ...]] = ContextVar("throughline.entered", default=())


class BaseClient:
    _mode: Mode

    def __init__(
        self,
        *,
        url: str | None = None,
        key: str | None = None,
        route: Route | None = None,
        account: AccountSource = None,
        timeout: float = 10,
        retries: int = 3,
    ) -> None:
        """`url` and `key` default to THROUGHLINE_URL and THROUGHLINE_KEY, and `route` to HTTPS_PROXY and NO_PROXY.

        A function as `account` is asked on each call, so that a change of login is noticed. `timeout` is in seconds,
        for each call to the gate with its retries.
        """
        endpoint = endpoint_of(url)
        self._gate = Gate(Connection(endpoint, key_of(key), route_to(endpoint, route), timeout, retries), account)


class BaseSession:
    def __init__(self, line: Line, mode: Mode) -> None:
        self._line = line
        self._mode = mode

    @property
    def id(self) -> str:
        """The id to save for `resume_session`. It changes when the account does."""
        return self.current.id

    @property
    def current(self) -> SessionDetails:
        return self._line.latest.session

    def _inquiry(self, operation: OperationSource, justification: str | None, approval_id: str | None) -> Inquiry:
        return Inquiry(partial(operation_of, self._mode, operation), justification, approval_id)


class AsyncClient(BaseClient):
    """The gate, for asyncio. It holds nothing that needs closing, and serves any number of event loops."""

    _mode = ASYNC

    async def open_session(
        self,
        *,
        project: str,
        agent: str,
        role: str,
        task: str,
        thread: str,
        conversation: str | None = None,
        contract: Contract | None = None,
        resumes: str | None = None,
        parent: str | None = None,
        idempotency_key: str | None = None,
    ) -> AsyncSession:
        """Inside the session's `with` block, functions under `@guard` ask through it. It closes with the block."""
        owner = {"project": project, "agent": agent, "role": role, "task": task, "thread": thread}
        links = {"conversation": conversation, "resumes": resumes, "parent": parent}
        given = {**owner, **links, "contract": contract, "idempotency_key": idempotency_key}
        return AsyncSession(await open_line(self._mode, self._gate, given), self._mode)

    async def resume_session(
        self,
        id: str,
        *,
        project: str | None = None,
        agent: str | None = None,
        role: str | None = None,
        task: str | None = None,
        thread: str | None = None,
        conversation: str | None = None,
        contract: Contract | None = None,
    ) -> AsyncSession:
        """Opens a session that continues `id`, with its owner, conversation and contract unless others are given."""
        earlier = await self._mode.network(FIND_SESSION.find(self._gate.connection, id))
        if earlier is None:
            raise ThroughlineError("NOT_FOUND", f"There is no session {id} that this key may read.")
        owner = {"project": project, "agent": agent, "role": role, "task": task, "thread": thread}
        given = resuming(earlier) | present({**owner, "conversation": conversation, "contract": contract})
        return AsyncSession(await open_line(self._mode, self._gate, given), self._mode)

    async def find_approval(self, id: str) -> Approval | None:
        """None when there is no such request that this key may read."""
        return await self._mode.network(FIND_APPROVAL.find(self._gate.connection, id))

    async def wait_for_approval(
        self,
        id: str,
        *,
        wait: float | None = None,
        outage: float = DEFAULT_OUTAGE,
        on_feedback: OnFeedback | None = None,
    ) -> ApprovalStatus:
        """The request's status once it has left PENDING, or PENDING after `wait` seconds. Spends nothing."""
        return await wait_for_approval(self._mode, self._gate.connection, id, wait, outage, on_feedback)


class AsyncSession(BaseSession):
    """One agent's work on one task. `AsyncClient.open_session` makes it."""

    async def guard(
        self,
        operation: OperationSource,
        function: Callable[[Permit], Awaitable[T]],
        *,
        on_pending: OnPending | None = None,
        on_feedback: OnFeedback | None = None,
        wait: float | None = None,
        outage: float = DEFAULT_OUTAGE,
        justification: str | None = None,
        approval_id: str | None = None,
        name: str | None = None,
        report: Callable[[Any], Report] | None = None,
        on_record_error: Callable[[Exception], object] | None = None,
    ) -> T:
        """Asks, waits for a person if need be, runs `function` only on ALLOW and at most once, and records the result.

        Raises NotAllowedError if the gate did not allow it, and ThroughlineError if the call could not be judged.
        """
        check_guardable(function, self._mode)
        options = Options(on_pending, on_feedback, wait, outage, name, report, on_record_error)
        inquiry = self._inquiry(operation, justification, approval_id)
        return await run_guarded(
            self._mode, self._line, inquiry, lambda permit: self._mode.call(function, permit), options
        )

    async def request_approval(
        self, operation: OperationSource, *, justification: str | None = None, approval_id: str | None = None
    ) -> Approval | None:
        """The request that a person must answer first, filed if need be. None when `guard` would not have to wait."""
        return await request_approval(self._mode, self._line, self._inquiry(operation, justification, approval_id))

    async def preview(
        self, operation: OperationSource, *, justification: str | None = None, approval_id: str | None = None
    ) -> Preview:
        """What `authorize` would answer now. It records, spends and permits nothing."""
        return await foresee(self._mode, self._line, self._inquiry(operation, justification, approval_id))

    async def authorize(
        self, operation: OperationSource, *, justification: str | None = None, approval_id: str | None = None
    ) -> Decision:
        """Asks once and does not wait. An ALLOW that rests on an approval spends it."""
        return (await ask(self._mode, self._line, self._inquiry(operation, justification, approval_id))).decision

    async def record(
        self,
        *,
        name: str,
        result: InvocationResult,
        receipt_id: str | None = None,
        operation_digest: str | None = None,
        evidence: object = None,
    ) -> Invocation:
        """Records a run that `guard` did not make."""
        seat = await self._line.seat(self._mode)
        return await record(self._mode, self._line, seat, name, Report(result, evidence), receipt_id, operation_digest)

    async def open_sub_agent(
        self,
        *,
        agent: str,
        role: str | None = None,
        task: str | None = None,
        thread: str | None = None,
        conversation: str | None = None,
        contract: Contract | None = None,
    ) -> AsyncSession:
        """What is left out is the parent's, as are the workspace and host. It cannot spend its parent's approvals."""
        parent = (await self._line.seat(self._mode)).session
        inherited = Contract(workspace=parent.contract.workspace, host=parent.contract.host)
        given = {
            **fields_of(parent, "role", "conversation"),
            **present({"agent": agent, "role": role, "task": task, "thread": thread, "conversation": conversation}),
            "contract": replace(inherited, **present(vars(contract or Contract()))),
            "parent": parent.id,
        }
        return AsyncSession(await open_line(self._mode, self._line.gate, given), self._mode)

    async def close(self) -> None:
        """Pending requests and unspent approvals outlive it."""
        await self._mode.network(self._line.close(), finish=True)

    async def __aenter__(self) -> AsyncSession:
        entered.set((*entered.get(), self._line))
        return self

    async def __aexit__(self, *_: object) -> None:
        entered.set(tuple(line for line in entered.get() if line is not self._line))
        try:
            await self._mode.network(self._line.close(), finish=True)
        except ThroughlineError as error:
            # Raised, it would say that nothing ran, or hide the block's own error.
            log.warning("The session was not closed: %s", error)
