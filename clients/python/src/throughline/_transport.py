"""GraphQL over HTTP. All of this runs on the network thread."""

import asyncio
import json
import math
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from functools import cache
from typing import Any, get_args

import anyio
import httpx
from httpx_sse import EventSource

from ._connection import Connection
from ._errors import ErrorCode, ThroughlineError
from ._route import Route, transport_for

# The server pings an idle stream every 12 seconds, so this much silence is a dead connection.
MAX_SILENCE = 40.0

Data = dict[str, Any]


@cache
def pool_of(_loop: asyncio.AbstractEventLoop, route: Route) -> httpx.AsyncClient:
    return httpx.AsyncClient(transport=transport_for(route))


async def request(connection: Connection, document: str, variables: Data, seconds: float) -> Data:
    """Sends one query or mutation. Whatever keeps it from being judged is a ThroughlineError."""
    async with explained(connection):
        with anyio.fail_after(seconds):
            async with aclosing(await post(connection, document, variables, "application/json", None)) as response:
                return data_of(await response.aread(), response)


async def subscribe(connection: Connection, document: str, variables: Data, seconds: float) -> AsyncGenerator[Data]:
    """Yields each result until the stream ends. `seconds` is for its start."""
    async with explained(connection):
        with anyio.fail_after(seconds):
            response = await post(connection, document, variables, "text/event-stream", MAX_SILENCE)
        async with aclosing(response):
            if not response.headers.get("content-type", "").startswith("text/event-stream"):
                with anyio.fail_after(seconds):
                    data_of(await response.aread(), response)
                raise malformed(response)
            async for event in EventSource(response).aiter_sse():
                if event.event == "complete":
                    return
                if event.data:
                    yield data_of(event.data, response)


async def post(
    connection: Connection, document: str, variables: Data, accept: str, silence: float | None
) -> httpx.Response:
    """Follows no redirect, and sends no cookie that another client of this process was given."""
    outgoing = httpx.Request(
        "POST",
        connection.url,
        headers={"accept": accept, "content-type": "application/json", "authorization": f"Bearer {connection.key}"},
        content=json.dumps({"query": document, "variables": variables}),
        extensions={"timeout": httpx.Timeout(None, read=silence).as_dict()},
    )
    return await pool_of(asyncio.get_running_loop(), connection.route).send(outgoing, stream=True)


@asynccontextmanager
async def explained(connection: Connection) -> AsyncIterator[None]:
    gate = f"The gate at {connection.url.scheme}://{connection.url.netloc.decode()}"
    try:
        yield
    except (TimeoutError, httpx.TimeoutException) as error:
        raise ThroughlineError("UNAVAILABLE", f"{gate} did not answer in time.") from error
    except (httpx.HTTPError, OSError) as error:
        detail = str(error) or type(error).__name__
        raise ThroughlineError("UNAVAILABLE", f"{gate} could not be reached ({detail}).") from error


def data_of(text: str | bytes, response: httpx.Response) -> Data:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        raise malformed(response) from None
    match body:
        case {"errors": [{"message": str(message)} as error, *_]}:
            raise error_of(message, error.get("extensions"), response)
        case {"data": dict(data)} if body.get("errors") is None and response.status_code == 200:
            return data
    raise malformed(response)


def error_of(message: str, extensions: object, response: httpx.Response) -> ThroughlineError:
    given: Data = extensions if isinstance(extensions, dict) else {}
    code: Any = given.get("code")
    if code not in get_args(ErrorCode):
        invalid = response.status_code == 400 or str(code).startswith("GRAPHQL_")
        code = "BAD_USER_INPUT" if invalid else "UNAVAILABLE"
    return ThroughlineError(code, message, seconds_of(given.get("retryAfterSeconds")))


def malformed(response: httpx.Response) -> ThroughlineError:
    status = response.status_code
    message = (
        f"The gate's address redirects (HTTP {status}), and a key is never sent on. Use the final address."
        if 300 <= status < 400
        else f"The gate's answer (HTTP {status}) is not a GraphQL result. Check that the address ends in /graphql."
    )
    return ThroughlineError("UNAVAILABLE", message, seconds_of(response.headers.get("retry-after")))


def seconds_of(given: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        if 0 < float(given) < math.inf:
            return float(given)
    return None
