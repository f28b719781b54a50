import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from throughline import AsyncClient, Client, NotAllowedError, Operation, ThroughlineError, current_permit, guard


@pytest.fixture
def session(gate):
    with Client(**gate.options, retries=0).open_session(**gate.owner) as session:
        yield session


def test_the_approval_covers_every_argument_however_it_is_passed(gate, session):
    @guard("payments.refund", targets=["order/{order}"], justification=lambda order: f"{order} broke", wait=0)
    def refund(order, cents=2500, *notes, currency="EUR", **more):
        """Refunds an order."""
        return current_permit().operation

    with pytest.raises(NotAllowedError) as refusal:
        refund("1042")
    gate.approve(refusal.value.approval.id)
    params = {"order": "1042", "cents": 2500, "notes": [], "currency": "EUR", "more": {}}
    assert refund(currency="EUR", cents=2500, order="1042") == Operation("payments.refund", ["order/1042"], params)
    assert gate.proxy.inputs("authorize")[0]["justification"] == "1042 broke"
    assert [each["name"] for each in gate.proxy.inputs("recordInvocation")] == ["refund"]
    assert (refund.__doc__, next(iter(inspect.signature(refund).parameters))) == ("Refunds an order.", "order")
    with pytest.raises(NotAllowedError):
        refund("1042")
    with pytest.raises(LookupError):
        current_permit()


def test_an_argument_is_converted_or_ignored_or_refused_by_name(session):
    class Shop:
        @guard("agent.note", ignore=["self"], convert={"amount": str})
        def note(self, amount, other=None):
            return self, amount, current_permit().operation.params

    shop = Shop()
    assert shop.note(Decimal("19.90")) == (shop, Decimal("19.90"), {"amount": "19.90", "other": None})
    assert shop.note(None)[2] == {"amount": None, "other": None}
    with pytest.raises(ThroughlineError, match=r"params\.other is of type Decimal"):
        shop.note(1, Decimal(1))


def test_what_runs_is_what_was_approved_though_the_caller_changes_it(gate, session):
    lines = [{"cents": 5}]

    def on_pending(approval, _decision):
        lines[0]["cents"] = 5000
        gate.approve(approval.id)

    assert guard("payments.refund", on_pending=on_pending)(lambda lines: lines)(lines) == [{"cents": 5}]


def test_an_async_tool_awaits_its_callbacks_and_each_task_asks_in_its_own_session(gate):
    async def balance(order):
        await asyncio.sleep(0)
        return f"{order} is paid"

    async def approving(approval, _decision):
        await asyncio.to_thread(gate.approve, approval.id)

    @guard("payments.refund", targets=lambda **given: [given["order"]], snapshot=balance, on_pending=approving)
    async def refund(order, cents):
        await asyncio.sleep(0)
        return current_permit()

    async def work(order):
        async with await AsyncClient(**gate.options).open_session(**gate.owner | {"task": order}) as session:
            permit = await refund(order, 5)
        return permit.receipt.session.id == session.id, permit.operation.targets, permit.operation.snapshot

    async def main():
        return await asyncio.gather(work("1"), work("2"))

    assert inspect.iscoroutinefunction(refund)
    assert asyncio.run(main()) == [(True, ["1"], "1 is paid"), (True, ["2"], "2 is paid")]
    assert len(gate.proxy.inputs("closeSession")) == 2


def test_the_innermost_session_asks_and_with_none_nothing_runs(gate, session, caplog):
    def asker():
        return current_permit().receipt.session.id

    note = guard("agent.note")(asker)
    gate.proxy.spoil("closeSession", "cut", 1)
    with session.open_sub_agent(agent="researcher") as child:
        assert note() == child.id
    assert note() == session.id
    assert "The session was not closed" in caplog.text
    with ThreadPoolExecutor() as pool:
        assert "has no session" in str(pool.submit(note).exception())
        assert pool.submit(guard("agent.note", session=session)(asker)).result() == session.id


@pytest.mark.parametrize(
    "options",
    [
        {"targets": ["order/{ordr.id}"]},
        {"targets": "order/{order}"},
        {"snapshot": lambda ordr: None},
        {"ignore": ["ordr"]},
        {"convert": {"ordr": str}},
    ],
)
def test_a_slip_is_refused_where_the_function_is_defined(options):
    with pytest.raises(TypeError, match=r"'ordr', which <lambda> does not take|as lists"):
        guard("payments.refund", **options)(lambda order: None)


def test_so_are_a_generator_and_a_guard_with_no_action():
    def refunds():
        yield

    with pytest.raises(TypeError, match="generator"):
        guard("payments.refund")(refunds)
    with pytest.raises(TypeError, match="needs an action"):
        guard(refunds)
