"""The gate's queries and mutations. All of this runs on the network thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar
from uuid import uuid4

from ._connection import Connection
from ._errors import unexpected_answer
from ._retry import with_retries
from ._shape import camel, selection, shaped
from ._transport import Data, request
from ._types import Approval, ApprovalChange, ApprovalFeedback, Decision, Invocation, Preview, Reference, SessionDetails

T = TypeVar("T")


@dataclass(frozen=True)
class Call(Generic[T]):
    """One root field, which takes an `input` of this type or else an `id`."""

    kind: str
    field: str
    answer: type[T]
    input: str | None = None

    @property
    def document(self) -> str:
        name, type_name = ("input", self.input) if self.input else ("id", "ID")
        return f"{self.kind}(${name}: {type_name}!) {{ {self.field}({name}: ${name}) {selection(self.answer)} }}"

    def read(self, data: Data) -> T:
        return shaped(self.answer, data.get(self.field), self.field)

    async def send(self, connection: Connection, given: Data, check: Callable[[T], T] = lambda answer: answer) -> T:
        """A mutation is retried under one random idempotency key, unless it is given one."""
        if self.kind == "mutation":
            given = {**given, "idempotency_key": given.get("idempotency_key") or str(uuid4())}
        variables = {"input": input_of(given)} if self.input else {"id": given["id"]}

        async def attempt(seconds: float) -> T:
            return check(self.read(await request(connection, self.document, variables, seconds)))

        return await with_retries(connection, attempt)

    async def find(self, connection: Connection, id: str) -> T | None:
        """None when there is no such thing that this caller may read."""
        data = await with_retries(connection, lambda seconds: request(connection, self.document, {"id": id}, seconds))
        return None if data.get(self.field) is None else self.read(data)


OPEN_SESSION = Call("mutation", "openSession", SessionDetails, "OpenSessionInput")
FIND_SESSION = Call("query", "session", SessionDetails)
CLOSE_SESSION = Call("mutation", "closeSession", Reference)
AUTHORIZE = Call("mutation", "authorize", Decision, "AuthorizeInput")
PREVIEW = Call("query", "preview", Preview, "AuthorizeInput")
RECORD = Call("mutation", "recordInvocation", Invocation, "RecordInvocationInput")
FIND_APPROVAL = Call("query", "approval", Approval)
FIND_FEEDBACK = Call("query", "approval", ApprovalFeedback)
APPROVAL_CHANGES = Call("subscription", "approvalChanged", ApprovalChange)


def present(given: Data) -> Data:
    """A field that is None must not hide the value that it would have inherited."""
    return {name: value for name, value in given.items() if value is not None}


def input_of(given: Data) -> Data:
    def plain(value: Any) -> Any:
        return present(vars(value)) if hasattr(value, "__dataclass_fields__") else value

    return {camel(name): plain(value) for name, value in present(given).items()}


def checked(decision: Decision, session_id: str, digest: str) -> Decision:
    """An ALLOW from here has a receipt for this session and this operation. Nothing else has a receipt."""
    if not decision.id or not all(reason.code for reason in decision.reasons):
        raise unexpected_answer("it is not a decision")
    if decision.outcome == "DENY":
        return replace(decision, receipt=None)
    if decision.operation.digest != digest:
        raise unexpected_answer("it is about another operation")
    if decision.outcome == "REQUIRE_APPROVAL":
        if not (decision.approval and decision.approval.id and decision.approval.url):
            raise unexpected_answer("it names no request to wait for")
        return replace(decision, receipt=None)
    if decision.outcome != "ALLOW":
        raise unexpected_answer("its outcome is unknown")
    if not (decision.receipt and decision.receipt.id):
        raise unexpected_answer("it allows without a receipt")
    if decision.receipt.session.id != session_id:
        raise unexpected_answer("its receipt is for another session")
    return decision
