"""For an MCP server behind `throughline mcp`, which must build the same operation as the proxy did."""

import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from hashlib import sha256
from threading import Lock
from typing import Any

import httpx

from ._client import blocking
from ._errors import InvalidReceiptError
from ._mode import ASYNC, BLOCKING, Mode
from ._operation import Operation
from ._receipt import DEFAULT_CLOCK_TOLERANCE, VerifiedReceipt, keys_of, verify_receipt

RECEIPT_META_KEY = "throughline/receipt"

MAX_REMEMBERED_RECEIPTS = 10_000


class BaseMcpCheck:
    _mode: Mode

    def __init__(
        self,
        *,
        server: str,
        jwks: Mapping[str, Any],
        project: str | None = None,
        address: str | None = None,
        spend: Callable[[VerifiedReceipt], Awaitable[bool] | bool] | None = None,
        accept_observed: bool = False,
        clock_tolerance: float = DEFAULT_CLOCK_TOLERANCE,
    ) -> None:
        """`server` is the proxy's --name, and `address` its --url.

        `spend` stores `receipt.id` under a unique key, and returns True only if it was new. Give it when several
        processes serve: the default is this process's own memory.
        """
        if not server or "/" in server:
            raise ValueError('`server` is the proxy\'s --name. It is not empty and has no "/".')
        keys_of(jwks)
        self._server = server
        self._snapshot = None if address is None else address_snapshot(address)
        self._spend = ReceiptMemory() if spend is None else spend
        self._trust: dict[str, Any] = {
            "jwks": jwks,
            "project": project,
            "accept_observed": accept_observed,
            "clock_tolerance": clock_tolerance,
        }


class AsyncMcpCheck(BaseMcpCheck):
    """A check for `tools/call`. Make one when the server starts."""

    _mode = ASYNC

    async def verify(
        self, name: str, arguments: dict[str, Any] | None, meta: Mapping[str, Any] | Iterable[tuple[str, Any]] | None
    ) -> VerifiedReceipt:
        """Raises InvalidReceiptError unless the gate allowed exactly this call, and this is the receipt's first use.

        Give it the arguments as they arrived, before a schema adds defaults or drops keys, and the call's `_meta`.
        """
        sent = dict(meta or {}).get(RECEIPT_META_KEY)
        if not isinstance(sent, dict) or not isinstance(sent.get("token"), str):
            raise InvalidReceiptError("MISSING", "This call has no receipt. Connect through `throughline mcp`.")
        params = {"arguments": {} if arguments is None else arguments}
        operation = Operation("mcp.call", [f"{self._server}/{name}"], params, self._snapshot or sent.get("snapshot"))
        receipt = verify_receipt(sent["token"], operation=operation, **self._trust)
        if await self._mode.call(self._spend, receipt) is not True:
            raise InvalidReceiptError("SPENT", "The receipt has been used before.")
        return receipt


class McpCheck(BaseMcpCheck):
    """A check for `tools/call`, in a server that blocks. Make one when the server starts."""

    _mode = BLOCKING

    verify = blocking(AsyncMcpCheck.verify)


def address_snapshot(address: str) -> dict[str, str]:
    """A query can choose the tenant, and can also hold a token."""
    # Read twice, since httpx drops a default port only from a scheme in lower case.
    url = httpx.URL(str(httpx.URL(address)))
    path, _, query = url.raw_path.decode().partition("?")
    server = {"server": f"{url.scheme}://{url.netloc.decode()}{path}"}
    return server | ({"query": "sha256:" + sha256(f"?{query}".encode()).hexdigest()} if query else {})


class ReceiptMemory:
    """It cannot vouch for a receipt from before it began, or as old as one that it has forgotten, and refuses those."""

    def __init__(self) -> None:
        self._issued: OrderedDict[str, float] = OrderedDict()
        # A receipt's time is in whole seconds.
        self._known_since: float = int(time.time())
        self._lock = Lock()

    def __call__(self, receipt: VerifiedReceipt) -> bool:
        with self._lock:
            if receipt.id in self._issued:
                return False
            if receipt.issued_at.timestamp() < self._known_since:
                message = "The receipt is older than this server's memory, and may have been used."
                raise InvalidReceiptError("SPENT", message)
            self._issued[receipt.id] = receipt.issued_at.timestamp()
            if len(self._issued) > MAX_REMEMBERED_RECEIPTS:
                self._known_since = max(self._known_since, self._issued.popitem(last=False)[1] + 1)
            return True
