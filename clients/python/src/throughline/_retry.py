import asyncio
import random
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

from ._connection import Connection
from ._errors import ThroughlineError

T = TypeVar("T")


async def with_retries(connection: Connection, attempt: Callable[[float], Awaitable[T]]) -> T:
    """`attempt` is given its seconds. It must be safe to repeat: a call whose answer was lost may have been done."""
    end = monotonic() + connection.timeout
    failures = 0
    while True:
        # The first try gets half of the time, so that one dead connection cannot use it all.
        share = connection.timeout / 2 if failures == 0 and connection.retries > 0 else end - monotonic()
        try:
            return await attempt(share)
        except ThroughlineError as error:
            if failures >= connection.retries:
                raise
            await back_off(error, failures, end)
        failures += 1


async def back_off(error: ThroughlineError, failures: int, end: float) -> None:
    """Pauses before another try, or raises the error if there is no use in one or no time for it."""
    # From 0.1 s to 3 s, with jitter so that a restarted server is not met by every client at once.
    delay = max(min(0.1 * 2 ** min(failures, 5), 3) * random.uniform(0.75, 1.25), error.retry_after or 0)
    if error.code not in ("UNAVAILABLE", "RATE_LIMITED") or monotonic() + delay >= end:
        raise error
    await asyncio.sleep(delay)
