from typing import Literal

from ._types import Approval, Decision, Reason

ErrorCode = Literal[
    "UNAUTHENTICATED",
    "FORBIDDEN",
    "BAD_USER_INPUT",
    "NOT_FOUND",
    "CONFLICT",
    "SNAPSHOT_WANTED",
    "RATE_LIMITED",
    "UNAVAILABLE",
]

NotAllowedCode = Literal["DENIED", "REJECTED", "REVOKED", "STALE", "EXPIRED", "PENDING"]

# MISSING and SPENT come only from the check for MCP servers.
InvalidReceiptCode = Literal["UNTRUSTED", "EXPIRED", "OTHER_OPERATION", "OTHER_PROJECT", "OBSERVED", "MISSING", "SPENT"]

ENDINGS: tuple[NotAllowedCode, ...] = ("REJECTED", "REVOKED", "STALE", "EXPIRED")

HEADLINES: dict[NotAllowedCode, str] = {
    "DENIED": "The gate denied this operation.",
    "REJECTED": "A person rejected this operation.",
    "REVOKED": "A person revoked the approval of this operation.",
    "STALE": "The request for this operation no longer stands.",
    "EXPIRED": "The request for this operation expired. Nobody refused it.",
    "PENDING": "This operation is still waiting for a person. Nobody has refused it.",
}


# Each error's `args` are its constructor's, so that it can be pickled out of a worker process.
class ThroughlineError(Exception):
    """A call that could not be judged. Nothing ran."""

    def __init__(self, code: ErrorCode, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.message


class NotAllowedError(Exception):
    """The gate answered, and not with ALLOW, so nothing ran. The message is fit to hand to a model."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision
        self.reasons: list[Reason] = decision.reasons
        self.approval: Approval | None = decision.approval
        self.code: NotAllowedCode = code_of(decision)

    def __str__(self) -> str:
        lines = [HEADLINES[self.code], *map(str, self.reasons)]
        if self.code == "PENDING" and self.approval:
            lines.append(f"Once it is approved at {self.approval.url} repeat it unchanged.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        # Frameworks hand this to the model.
        return f"NotAllowedError({str(self)!r})"


class InvalidReceiptError(Exception):
    """The receipt does not show that the gate allowed this operation just now."""

    def __init__(self, code: InvalidReceiptCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def code_of(decision: Decision) -> NotAllowedCode:
    if decision.outcome == "REQUIRE_APPROVAL":
        return "PENDING"
    codes = {reason.code for reason in decision.reasons}
    return next((ending for ending in ENDINGS if f"APPROVAL_{ending}" in codes), "DENIED")


def unexpected_answer(problem: str) -> ThroughlineError:
    """For an answer that is GraphQL, but not what the schema promises."""
    return ThroughlineError("UNAVAILABLE", f"The gate's answer cannot be trusted: {problem}.")
