import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any, Literal

import jwt

from ._ask import operation_of
from ._errors import InvalidReceiptError, ThroughlineError
from ._mode import BLOCKING, complete
from ._operation import Operation, operation_digest
from ._shape import shaped
from ._types import Account

DEFAULT_CLOCK_TOLERANCE = 5.0


@dataclass(frozen=True)
class VerifiedReceipt:
    """Refuse an `id` that you have seen before: a signature cannot tell a first use from a second.

    `approval_id` is None when no person was needed. `observed` is set only with `accept_observed`, to what the policy
    would have answered had it been enforced.
    """

    id: str
    issuer: str
    issued_at: datetime
    expires_at: datetime
    caller: str
    account: Account | None
    session_id: str
    project: str
    agent: str
    task: str
    operation_digest: str
    contract_digest: str
    approval_id: str | None
    observed: Literal["REQUIRE_APPROVAL", "DENY"] | None
    policy_revision: str
    ledger_index: int


def verify_receipt(
    token: str | None,
    *,
    jwks: Mapping[str, Any],
    operation: Operation,
    project: str | None = None,
    accept_observed: bool = False,
    clock_tolerance: float = DEFAULT_CLOCK_TOLERANCE,
    now: datetime | None = None,
) -> VerifiedReceipt:
    """Checks, with no call to the gate, that it allowed exactly this operation a moment ago.

    `jwks` is what the gate serves at /.well-known/jwks.json. Build `operation` from what is about to run. Raises
    InvalidReceiptError unless the receipt fits.
    """
    keys = keys_of(jwks)
    try:
        receipt = signed_receipt(token or "", keys, (now or datetime.now(timezone.utc)).timestamp(), clock_tolerance)
    except (jwt.PyJWTError, ThroughlineError, ValueError, KeyError, TypeError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InvalidReceiptError("UNTRUSTED", f"This is not a receipt from that gate: {problem}.") from error
    if receipt.observed is not None and accept_observed is not True:
        raise InvalidReceiptError("OBSERVED", "The policy would have stopped this call. Observe mode let it through.")
    if receipt.operation_digest != operation_digest(complete(operation_of(BLOCKING, operation))):
        raise InvalidReceiptError("OTHER_OPERATION", "The receipt is for another action, target, params or snapshot.")
    if project is not None and receipt.project != project:
        raise InvalidReceiptError("OTHER_PROJECT", "The receipt is from another project.")
    return receipt


def keys_of(jwks: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A malformed key set is the verifier's fault, not the receipt's."""
    keys = jwks.get("keys") if isinstance(jwks, Mapping) else None
    if not isinstance(keys, list) or not all(isinstance(key, dict) for key in keys):
        raise TypeError("jwks must be the parsed JSON of the gate's /.well-known/jwks.json.")
    return keys


def signed_receipt(token: str, keys: list[dict[str, Any]], now: float, tolerance: float) -> VerifiedReceipt:
    header = jwt.get_unverified_header(token)
    key = next((key for key in keys if key.get("kid") == header["kid"]), None)
    if key is None:
        raise ValueError("its key is not among the gate's")
    # Not `jwt.decode`, which can only go by this machine's clock.
    claims = json.loads(jwt.PyJWS().decode(token, jwt.PyJWK(key), algorithms=["EdDSA"]))
    if claims["exp"] <= now - tolerance:
        raise InvalidReceiptError("EXPIRED", "The receipt has expired.")
    if claims.get("nbf", now) > now + tolerance:
        raise ValueError("it is not valid yet")
    observed = claims.get("observed")
    if header.get("typ") != ("throughline-receipt+jwt" if observed is None else "throughline-observation+jwt"):
        raise ValueError("it is a token of another type")
    # Whoever holds a copy of a retired key must not be able to make fresh receipts with it.
    if "notAfter" in key and claims["exp"] > key["notAfter"] + tolerance:
        raise ValueError("its key had been retired")
    return VerifiedReceipt(
        id=claims["jti"],
        issuer=claims["iss"],
        issued_at=datetime.fromtimestamp(claims["iat"], timezone.utc),
        expires_at=datetime.fromtimestamp(claims["exp"], timezone.utc),
        caller=claims["sub"],
        account=claims["account"] and shaped(Account, claims["account"], "account"),
        session_id=claims["session"],
        project=claims["project"],
        agent=claims["agent"],
        task=claims["task"],
        operation_digest=claims.get("operation" if observed is None else "observedOperation"),
        contract_digest=claims["contract"],
        approval_id=claims["approval"],
        observed=observed,
        policy_revision=claims["policy"],
        ledger_index=claims["index"],
    )
