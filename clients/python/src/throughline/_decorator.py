import inspect
import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextvars import ContextVar
from copy import deepcopy
from functools import partial, wraps
from itertools import chain
from string import Formatter
from typing import Any, ParamSpec, TypeVar, cast

from ._ask import Inquiry, Report
from ._async_client import BaseSession, entered
from ._errors import ThroughlineError
from ._guard import OnPending, Options, Permit, check_guardable, run_guarded
from ._json import exact_json
from ._line import Line
from ._mode import ASYNC, BLOCKING, complete
from ._operation import Operation, exact_operation
from ._wait import DEFAULT_OUTAGE, OnFeedback

P = ParamSpec("P")
T = TypeVar("T")

permits: ContextVar[Permit] = ContextVar("throughline.permit")


def current_permit() -> Permit:
    """Inside a function under `@guard`, what allowed this run. Its receipt is for the system that executes."""
    try:
        return permits.get()
    except LookupError:
        raise LookupError("There is a permit only inside a function under @guard.") from None


def guard(
    action: str,
    *,
    targets: Sequence[str] | Callable[..., Awaitable[Sequence[str]] | Sequence[str]] = (),
    snapshot: Callable[..., object] | None = None,
    convert: Mapping[str, Callable[[Any], object]] | None = None,
    ignore: Collection[str] = (),
    justification: str | Callable[..., str] | None = None,
    session: BaseSession | None = None,
    on_pending: OnPending | None = None,
    on_feedback: OnFeedback | None = None,
    wait: float | None = None,
    outage: float = DEFAULT_OUTAGE,
    name: str | None = None,
    report: Callable[[Any], Report] | None = None,
    on_record_error: Callable[[Exception], object] | None = None,
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Makes each call of a function, blocking or async, go through `Session.guard`.

    The operation's params are all of the call's arguments by name, defaults included, but for those in `ignore`.
    `convert` turns the named ones into plain JSON. `targets` are templates such as "order/{order}". A function given
    as `targets`, `snapshot` or `justification` is passed the arguments that it names.
    """
    if not isinstance(action, str):
        raise TypeError('guard needs an action, as in @guard("payments.refund").')
    if isinstance(targets, str) or isinstance(ignore, str):
        raise TypeError("guard takes `targets` and `ignore` as lists.")
    converters = dict(convert or {})

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        mode = ASYNC if inspect.iscoroutinefunction(function) else BLOCKING
        check_guardable(function, mode)
        signature = inspect.signature(function)
        title = getattr(function, "__name__", action)
        readers = [each for each in (targets, snapshot, justification) if callable(each)]
        templates = [] if callable(targets) else targets
        named = [*ignore, *converters, *chain(*map(needed_by, readers), *map(fields_in, templates))]
        for unknown in (each for each in named if each not in signature.parameters):
            raise TypeError(f"guard names the argument {unknown!r}, which {title} does not take.")
        options = Options(on_pending, on_feedback, wait, outage, name or title, report, on_record_error)

        def params_of(arguments: Mapping[str, Any]) -> dict[str, Any]:
            return {
                key: converters[key](value) if key in converters and value is not None else value
                for key, value in arguments.items()
                if key not in ignore
            }

        async def run(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            call = signature.bind(*args, **kwargs)
            call.apply_defaults()
            arguments = call.arguments
            params = exact_json(params_of(arguments), "operation.params")
            # What the caller does to an argument during the wait must not reach the function.
            arguments.update({key: deepcopy(value) for key, value in arguments.items() if key not in ignore})

            async def fill(given: Any) -> Any:
                return await mode.call(partial(given, **picked(given, arguments))) if callable(given) else given

            async def read() -> Operation:
                filled = await fill(targets) if callable(targets) else [each.format(**arguments) for each in targets]
                return exact_operation(Operation(action, filled, params, await fill(snapshot)))

            async def invoke(permit: Permit) -> Any:
                token = permits.set(permit)
                try:
                    return await mode.call(partial(function, *call.args, **call.kwargs))
                finally:
                    permits.reset(token)

            line = line_of(session, title)
            return await run_guarded(mode, line, Inquiry(read, await fill(justification), None), invoke, options)

        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            return complete(run(args, kwargs))

        @wraps(function)
        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            return await run(args, kwargs)

        return cast(Callable[P, T], guarded if mode.blocking else guarded_async)

    return decorate


def line_of(session: BaseSession | None, title: str) -> Line:
    if session is not None:
        return session._line
    if not entered.get():
        raise ThroughlineError(
            "BAD_USER_INPUT",
            f"{title} has no session to ask in. Call it inside a session's `with` block, or give guard a `session`. "
            "A new thread is outside the block unless it runs in `contextvars.copy_context()`.",
        )
    return entered.get()[-1]


def fields_in(template: str) -> list[str]:
    return [re.split(r"[.\[]", field)[0] for _, field, _, _ in Formatter().parse(template) if field is not None]


def needed_by(reader: Callable[..., object]) -> list[str]:
    wanted = inspect.signature(reader).parameters.values()
    return [each.name for each in wanted if each.default is each.empty and each.kind is not each.VAR_KEYWORD]


def picked(reader: Callable[..., object], arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    wanted = inspect.signature(reader).parameters
    if any(each.kind is each.VAR_KEYWORD for each in wanted.values()):
        return arguments
    return {key: value for key, value in arguments.items() if key in wanted}
