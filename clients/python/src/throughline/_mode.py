"""How one body of code serves both blocking and async callers.

All network work runs on one event loop, in a thread of its own. So a deadline holds whatever the connection is doing,
and a client belongs to no thread, loop or process. The rest is written as coroutines that await only a `Mode`, and
runs in the caller's thread, as the caller's callbacks must. In the blocking mode these never suspend.
"""

import asyncio
import inspect
import os
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import Any, TypeVar, cast

T = TypeVar("T")

# By process, since a fork inherits the loop but not its thread.
loops: dict[int, asyncio.AbstractEventLoop] = {}


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    if os.getpid() not in loops:
        loop = asyncio.new_event_loop()
        if loops.setdefault(os.getpid(), loop) is loop:
            Thread(target=loop.run_forever, name="throughline", daemon=True).start()
        else:
            loop.close()
    return asyncio.run_coroutine_threadsafe(work, loops[os.getpid()])


@dataclass(frozen=True)
class Mode:
    blocking: bool

    async def network(self, work: Coroutine[Any, Any, T], *, finish: bool = False) -> T:
        """Interrupting the caller stops the work, unless it must `finish`."""
        future = submit(work)
        try:
            return future.result() if self.blocking else await (shielded if finish else asyncio.wrap_future)(future)
        finally:
            if not finish:
                future.cancel()

    async def call(self, callback: Callable[..., Awaitable[T] | T], *arguments: object) -> T:
        value = callback(*arguments)
        if not inspect.isawaitable(value):
            return value
        if not self.blocking:
            return cast(T, await value)
        if inspect.iscoroutine(value):
            value.close()
        raise not_awaited(callback)

    async def read(self, source: Callable[[], Awaitable[T] | T] | T) -> T:
        return cast(T, await self.call(source) if callable(source) else source)


BLOCKING = Mode(blocking=True)
ASYNC = Mode(blocking=False)


def shielded(future: Future[T]) -> Awaitable[T]:
    return asyncio.shield(asyncio.wrap_future(future))


def not_awaited(callback: object) -> TypeError:
    name = getattr(callback, "__name__", "A callback")
    return TypeError(f"{name} is async, and a blocking call cannot await it. Use AsyncClient.")


def complete(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that was given the blocking mode."""
    try:
        work.send(None)
    except StopIteration as end:
        return cast(T, end.value)
    raise AssertionError("A blocking call was suspended.")
