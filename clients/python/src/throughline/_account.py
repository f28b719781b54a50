from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import jwt


@dataclass(frozen=True, kw_only=True)
class AccountProof:
    """A `token` from a trusted issuer, or a `provider` and `id` that the key may attest."""

    token: str | None = field(default=None, repr=False)
    provider: str | None = None
    id: str | None = None
    organization: str | None = None


AccountSource: TypeAlias = AccountProof | Callable[[], Awaitable[AccountProof | None] | AccountProof | None] | None


def is_same_account(one: AccountProof | None, other: AccountProof | None) -> bool:
    """Whether two proofs name one account, as a renewed token does.

    This only decides when to open a session: the server checks the proof on every call.
    """
    return identity_of(one or AccountProof()) == identity_of(other or AccountProof())


def identity_of(proof: AccountProof) -> object:
    if proof.token is None:
        return proof
    try:
        claims = jwt.decode(proof.token, options={"verify_signature": False})
    except jwt.PyJWTError:
        # The server refuses it, and says why.
        return proof
    return replace(proof, token=None), claims | dict.fromkeys(["iat", "nbf", "exp", "jti"])
