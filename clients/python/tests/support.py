import asyncio
import inspect
import os
import time
from pathlib import Path

import throughline
from throughline import AsyncSession, Operation

ROOT = Path(__file__).parents[3]
CLI = ["node", str(ROOT / "dist/src/cli/main.js")]

NOTE = Operation("agent.note", ["todo"])
REFUND = Operation("payments.refund", ["order/1"], {"cents": 5})


def environment(**variables):
    """For another process, which finds the package where this one did."""
    return {"PATH": os.environ["PATH"], "PYTHONPATH": str(Path(throughline.__file__).parents[1]), **variables}


def eventually(check):
    end = time.monotonic() + 30
    while not (value := check()):
        assert time.monotonic() < end
        time.sleep(0.01)
    return value


class Awaited:
    """An async client or session behind the blocking one's face, so that one test serves both.

    Each call gets an event loop of its own.
    """

    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        member = getattr(self.inner, name)
        if not inspect.iscoroutinefunction(member):
            return member

        def call(*args, **kwargs):
            value = asyncio.run(member(*args, **kwargs))
            return Awaited(value) if isinstance(value, AsyncSession) else value

        return call
