import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from ._account import AccountProof, AccountSource, is_same_account
from ._calls import CLOSE_SESSION, OPEN_SESSION
from ._connection import Connection
from ._mode import Mode
from ._transport import Data
from ._types import SessionDetails


@dataclass(frozen=True, kw_only=True)
class Contract:
    """The setting in which a session executes. An approval holds only under the same contract."""

    workspace: str | None = None
    host: str | None = None
    tools: Sequence[str] | None = None
    goal: str | None = None


@dataclass(frozen=True)
class Gate:
    """What a client was made with."""

    connection: Connection
    account: AccountSource

    async def read_account(self, mode: Mode) -> AccountProof | None:
        account: object = await mode.read(self.account)
        if account is None or isinstance(account, AccountProof):
            return account
        raise TypeError(f"The account must be an AccountProof, and is of type {type(account).__name__}.")


@dataclass(frozen=True)
class Seat:
    """A session together with the proof of the account that it was opened for."""

    session: SessionDetails
    account: AccountProof | None


class Line:
    """A session never changes, so work that outlives a login is a line of sessions, each resuming the one before."""

    def __init__(self, gate: Gate, first: Seat) -> None:
        self.gate = gate
        self.latest = first
        # Earlier sessions stay open until the end, since a call may still be under way in one.
        self._opened = [first.session.id]
        self._closed = False
        # Held only on the network thread.
        self._opening = asyncio.Lock()

    async def seat(self, mode: Mode) -> Seat:
        """The session for the account in use now, opened if need be."""
        account = await self.gate.read_account(mode)
        latest = self.latest
        if is_same_account(account, latest.account):
            return Seat(latest.session, account)
        return await mode.network(self._resume_as(account), finish=True)

    async def _resume_as(self, account: AccountProof | None) -> Seat:
        # Calls that notice one change together share one new session.
        async with self._opening:
            if not self._closed and not is_same_account(account, self.latest.account):
                given = {**resuming(self.latest.session), "account": account}
                self.latest = Seat(await OPEN_SESSION.send(self.gate.connection, given), account)
                self._opened.append(self.latest.session.id)
            return Seat(self.latest.session, account)

    async def close(self) -> None:
        async with self._opening:
            self._closed = True
        await asyncio.gather(*(CLOSE_SESSION.send(self.gate.connection, {"id": id}) for id in self._opened))


async def open_line(mode: Mode, gate: Gate, given: Data) -> Line:
    account = await gate.read_account(mode)
    session = await mode.network(OPEN_SESSION.send(gate.connection, {**given, "account": account}))
    return Line(gate, Seat(session, account))


def fields_of(session: SessionDetails, *names: str) -> Data:
    return {name: getattr(session, name) for name in ("project", "agent", "task", "thread", *names)}


def resuming(session: SessionDetails) -> Data:
    """The server restores the contract and the parent."""
    return {**fields_of(session, "role", "conversation"), "resumes": session.id}
