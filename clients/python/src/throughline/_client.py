"""The blocking client: the async one's methods, run in the blocking mode."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ._ask import OperationSource
from ._async_client import AsyncClient, AsyncSession, BaseClient, BaseSession
from ._guard import Permit
from ._mode import BLOCKING, complete

P = ParamSpec("P")
T = TypeVar("T")


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return complete(method(self, *args, **kwargs))

    return call


def opening(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, AsyncSession]],
) -> Callable[Concatenate[Any, P], Session]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> Session:
        return Session(complete(method(self, *args, **kwargs))._line, BLOCKING)

    return call


def guarding(
    method: Callable[Concatenate[Any, OperationSource, Any, P], Coroutine[Any, Any, Any]],
) -> Callable[Concatenate[Any, OperationSource, Callable[[Permit], T], P], T]:
    """To a type checker, its function returns the value and not an awaitable."""
    return blocking(method)


class Client(BaseClient):
    """The gate. It holds nothing that needs closing, and may be shared between threads."""

    _mode = BLOCKING

    open_session = opening(AsyncClient.open_session)
    resume_session = opening(AsyncClient.resume_session)
    find_approval = blocking(AsyncClient.find_approval)
    wait_for_approval = blocking(AsyncClient.wait_for_approval)


class Session(BaseSession):
    """One agent's work on one task. `Client.open_session` makes it."""

    guard = guarding(AsyncSession.guard)
    request_approval = blocking(AsyncSession.request_approval)
    preview = blocking(AsyncSession.preview)
    authorize = blocking(AsyncSession.authorize)
    record = blocking(AsyncSession.record)
    open_sub_agent = opening(AsyncSession.open_sub_agent)
    close = blocking(AsyncSession.close)
    __exit__ = blocking(AsyncSession.__aexit__)

    def __enter__(self) -> Session:
        blocking(AsyncSession.__aenter__)(self)
        return self
