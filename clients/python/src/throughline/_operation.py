from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from ._errors import ThroughlineError
from ._json import canonical_json, exact_json, exact_text


@dataclass(frozen=True)
class Operation:
    """One exact thing that an agent wants to do. `params` and `snapshot` must be plain JSON.

    `action` is a dotted verb such as `payments.refund`. `snapshot` is the state that the approver relies on, or a
    function that reads it, which is called again after each wait.
    """

    action: str
    targets: Sequence[str] = ()
    params: Any = None
    snapshot: Any = None


def exact_operation(operation: Operation) -> Operation:
    """A private copy, of an operation whose snapshot has been taken."""
    if not isinstance(operation.action, str):
        raise ThroughlineError("BAD_USER_INPUT", "operation.action must be a string.")
    targets: Any = exact_json(() if operation.targets is None else operation.targets, "operation.targets")
    if not isinstance(targets, list) or not all(isinstance(target, str) for target in targets):
        raise ThroughlineError("BAD_USER_INPUT", "operation.targets must be a list of strings.")
    return Operation(
        exact_text(operation.action, "operation.action"),
        targets,
        exact_json(operation.params, "operation.params"),
        exact_json(operation.snapshot, "operation.snapshot"),
    )


def operation_digest(operation: Operation) -> str:
    """The digest by which the gate knows this operation."""
    return "sha256:" + sha256(canonical_json(vars(exact_operation(operation))).encode()).hexdigest()
