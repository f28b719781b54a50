"""Checked by mypy and never run: what a user's type checker sees. An ignore that is not needed is an error."""

from typing_extensions import assert_type

from throughline import Approval, AsyncSession, Client, Operation, Permit, Session, guard


@guard("payments.refund", targets=["order/{order}"])
def refund(order: str, cents: int) -> str:
    return order


def count(permit: Permit) -> int:
    return 1


async def count_later(permit: Permit) -> int:
    return 1


def blocking(client: Client, operation: Operation) -> None:
    with client.resume_session("id", task="task") as session:
        assert_type(session, Session)
        assert_type(session.guard(operation, count, wait=0), int)
        assert_type(session.request_approval(operation), Approval | None)
        assert_type(refund("1042", 2500), str)
        refund("1042", "2500")  # type: ignore[arg-type]
        session.guard(operation, count, wiat=0)  # type: ignore[call-arg]


async def awaiting(session: AsyncSession, operation: Operation) -> None:
    assert_type(await session.guard(operation, count_later), int)
