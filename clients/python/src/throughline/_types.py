"""What the gate answers. A class's fields are also what its documents select: see `_shape`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Outcome = Literal["ALLOW", "REQUIRE_APPROVAL", "DENY"]
ApprovalStatus = Literal["PENDING", "APPROVED", "CONSUMED", "REJECTED", "REVOKED", "STALE", "EXPIRED"]
InvocationResult = Literal["SUCCEEDED", "FAILED", "UNKNOWN"]


@dataclass(frozen=True)
class Reference:
    id: str


@dataclass(frozen=True)
class Reason:
    """`code` is stable, for programs. `message` is for people and models."""

    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@dataclass(frozen=True)
class Account:
    provider: str
    id: str
    organization: str | None
    assurance: Literal["ATTESTED", "VERIFIED"]
    issuer: str | None


@dataclass(frozen=True)
class Principal:
    caller: str
    account: Account | None


@dataclass(frozen=True)
class SessionContract:
    workspace: str | None
    host: str | None
    digest: str


@dataclass(frozen=True)
class SessionDetails:
    id: str
    project: str
    agent: str
    role: str
    task: str
    thread: str
    conversation: str
    principal: Principal
    contract: SessionContract


@dataclass(frozen=True)
class Approval:
    """A request for a person, who answers it at `url`."""

    id: str
    status: ApprovalStatus
    url: str
    expires_at: datetime


@dataclass(frozen=True)
class ApprovalChange:
    status: ApprovalStatus


@dataclass(frozen=True)
class Feedback:
    """What a person wrote with a vote or a rework. `message` is the comment in a sentence for a model."""

    kind: Literal["APPROVE", "REJECT", "REVOKE", "REWORK"]
    name: str
    comment: str | None
    message: str | None


@dataclass(frozen=True)
class ApprovalFeedback:
    feedback: list[Feedback]


@dataclass(frozen=True)
class Receipt:
    """`token` is a short-lived JWT that `verify_receipt` checks."""

    id: str
    token: str | None = field(repr=False)
    session: Reference


@dataclass(frozen=True)
class ContinuityCheck:
    status: Literal["HOLDS", "BROKEN", "NOT_APPLICABLE"]


@dataclass(frozen=True)
class Continuity:
    conversation: ContinuityCheck
    authority: ContinuityCheck
    principal: ContinuityCheck
    attribution: ContinuityCheck


@dataclass(frozen=True)
class Ruling:
    """What one rule says of one part of the operation, by the part's position."""

    part: int
    effect: Literal["ALLOW", "ASK", "DENY"]
    rule: str


@dataclass(frozen=True)
class Preview:
    outcome: Outcome
    reasons: list[Reason]
    rulings: list[Ruling]
    continuity: Continuity


@dataclass(frozen=True)
class JudgedOperation:
    digest: str


@dataclass(frozen=True)
class Decision:
    """Only an `outcome` of ALLOW is permission. `replayed` says that this repeats an answer lost on its way."""

    id: str
    outcome: Outcome
    reasons: list[Reason]
    continuity: Continuity
    operation: JudgedOperation
    approval: Approval | None
    receipt: Receipt | None
    replayed: bool
    policy_revision: str

    def __bool__(self) -> bool:
        # Or `if session.authorize(...)` would take a refusal for permission.
        return self.outcome == "ALLOW"


@dataclass(frozen=True)
class Invocation:
    id: str
    binding: Literal["VERIFIED", "INVALID_CLAIM", "NOT_APPLICABLE"]
    reasons: list[Reason]
    receipt: Reference | None
