from collections.abc import Callable
from contextlib import aclosing
from time import monotonic
from typing import TypeAlias

import anyio

from ._calls import APPROVAL_CHANGES, FIND_FEEDBACK
from ._connection import Connection
from ._errors import ThroughlineError, unexpected_answer
from ._mode import Mode
from ._retry import back_off
from ._transport import subscribe
from ._types import ApprovalStatus, Feedback

OnFeedback: TypeAlias = Callable[[Feedback], object]

DEFAULT_OUTAGE = 60.0


async def wait_for_approval(
    mode: Mode, connection: Connection, id: str, wait: float | None, outage: float, on_feedback: OnFeedback | None
) -> ApprovalStatus:
    """APPROVED is news, not permission: only `authorize` gives that."""
    status = await mode.network(follow_for(connection, id, wait, outage))
    if on_feedback and status != "PENDING":
        for feedback in await mode.network(find_feedback(connection, id)):
            await mode.call(on_feedback, feedback)
    return status


async def find_feedback(connection: Connection, id: str) -> list[Feedback]:
    """The status is worth having without the words, which a 0.1.0 server cannot give. So a failure gives none."""
    try:
        found = await FIND_FEEDBACK.find(connection, id)
    except ThroughlineError:
        return []
    return [feedback for feedback in found.feedback if feedback.message] if found else []


async def follow_for(connection: Connection, id: str, wait: float | None, outage: float) -> ApprovalStatus:
    with anyio.move_on_after(wait):
        return await follow(connection, id, outage)
    return "PENDING"


async def follow(connection: Connection, id: str, outage: float) -> ApprovalStatus:
    """Each subscription starts with the current state, so nothing is missed between two of them."""
    failures, give_up_at = 0, monotonic() + outage
    while True:
        heard = False
        try:
            seconds = min(connection.timeout, give_up_at - monotonic())
            async with aclosing(subscribe(connection, APPROVAL_CHANGES.document, {"id": id}, seconds)) as changes:
                async for data in changes:
                    status = APPROVAL_CHANGES.read(data).status
                    if status != "PENDING":
                        return status
                    heard = True
            raise unexpected_answer("it ended while the request was pending")
        except ThroughlineError as error:
            if heard:
                failures, give_up_at = 0, monotonic() + outage
            await back_off(error, failures, give_up_at)
        failures += 1
