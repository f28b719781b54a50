import asyncio
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from unittest.mock import Mock

import anyio
import pytest

from support import NOTE, REFUND, eventually
from throughline import AsyncClient, Client, NotAllowedError, Operation, Report, ThroughlineError, operation_digest


@pytest.fixture
def function():
    return Mock(return_value="done")


def refused(call, *args, **kwargs):
    with pytest.raises((NotAllowedError, ThroughlineError)) as refusal:
        call(*args, **kwargs)
    return refusal.value


def test_runs_what_the_policy_allows_and_records_it_against_the_receipt(gate, session, function, caplog):
    assert session.guard(NOTE, function, report=lambda value: Report("SUCCEEDED", {"said": value})) == "done"
    [run] = gate.proxy.inputs("recordInvocation")
    assert (run["receiptId"], run["operationDigest"]) == (function.call_args[0][0].receipt.id, operation_digest(NOTE))
    assert gate.recorded() == [("SUCCEEDED", {"said": "done"})]
    assert caplog.messages == []


def test_waits_without_polling_across_a_broken_stream_and_runs_once(gate, session, function):
    on_pending, on_feedback = Mock(), Mock()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(session.guard, REFUND, function, on_pending=on_pending, on_feedback=on_feedback, wait=30)
        gate.awaited(1)
        gate.proxy.cut_connections()
        id = gate.awaited(2)
        function.assert_not_called()
        gate.approve(id, "Only this once")
        assert running.result() == "done"
    assert [approval.id for (approval, _), _ in on_pending.call_args_list] == [id]
    assert [(each.kind, each.comment) for (each,), _ in on_feedback.call_args_list] == [("APPROVE", "Only this once")]
    assert (function.call_count, len(gate.proxy.inputs("authorize")), gate.status(id)) == (1, 2, "CONSUMED")


def test_passes_on_a_rejections_comment_and_does_not_ask_again_for_a_moved_snapshot(gate, session, function):
    on_pending = Mock(side_effect=lambda approval, _: gate.reject(approval.id, "Too much"))
    error = refused(session.guard, replace(REFUND, snapshot=count().__next__), function, on_pending=on_pending)
    assert (error.code, on_pending.call_count, function.call_count) == ("REJECTED", 1, 0)
    assert "Too much" in str(error)
    assert not error.decision
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_rework_ends_the_wait_with_its_reason(gate, connect, session):
    approval, client, heard = session.request_approval(REFUND), connect(), []
    assert client.find_approval(approval.id) == approval
    assert client.find_approval("nothing") is None
    assert client.wait_for_approval(approval.id, wait=0.02, on_feedback=heard.append) == "PENDING"
    gate.rework(gate.project, "task", "Refund half")
    assert client.wait_for_approval(approval.id, on_feedback=heard.append) == "STALE"
    assert [(each.kind, each.comment) for each in heard] == [("REWORK", "Refund half")]
    gate.proxy.spoil("approval", {"status": 400, "body": '{"errors":[{"message":"No such field."}]}'})
    assert client.wait_for_approval(approval.id, on_feedback=pytest.fail) == "STALE"


def test_leaves_the_request_pending_when_the_wait_ends_for_a_later_call_to_spend(gate, session, function):
    error = refused(session.guard, REFUND, function, wait=0.05)
    assert error.code == "PENDING"
    assert error.approval.url in str(error)
    gate.approve(error.approval.id)
    session.guard(REFUND, function, wait=0, approval_id=error.approval.id)
    assert refused(session.guard, REFUND, function, approval_id=error.approval.id, wait=0).code == "DENIED"
    function.assert_called_once()


def test_takes_the_snapshot_afresh_after_a_wait_and_asks_again_if_it_moved(gate, session, function):
    state, moved = {"balance": 100}, []

    def on_pending(approval, decision):
        moved.append("SNAPSHOT_CHANGED" in [reason.code for reason in decision.reasons])
        state["balance"] = 40
        gate.approve(approval.id)

    session.guard(replace(REFUND, snapshot=lambda: state), function, on_pending=on_pending)
    state["balance"] = 0
    assert moved == [False, True]
    assert function.call_args[0][0].operation.snapshot == {"balance": 40}


def test_one_of_several_waiting_calls_spends_one_approval(gate, session, function):
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(session.guard, REFUND, function, wait=30) for _ in range(3)]
        gate.approve(gate.awaited(3))
        gate.reject(gate.awaited(5))
    assert sorted(call.exception().code if call.exception() else "" for call in calls) == ["", "REJECTED", "REJECTED"]
    function.assert_called_once()


def test_raises_the_functions_own_error_and_records_it(gate, session):
    failure = ValueError("Card declined \udc80")
    with pytest.raises(ValueError) as raised:
        session.guard(REFUND, Mock(side_effect=failure), on_pending=gate.approving)
    assert raised.value is failure
    assert gate.recorded() == [("FAILED", {"error": "Card declined ?"})]


def test_a_lost_allow_is_fetched_again_under_one_key_and_the_next_call_has_another(gate, session, function):
    gate.approve(session.request_approval(REFUND).id)
    gate.proxy.spoil("authorize", "lose", 1)
    session.guard(REFUND, function, wait=0)
    assert function.call_args[0][0].decision.replayed
    assert refused(session.guard, REFUND, function, wait=0).code == "PENDING"
    keys = [given["idempotencyKey"] for given in gate.proxy.inputs("authorize")]
    assert [keys.index(key) for key in keys] == [0, 1, 1, 3]


def test_a_gate_that_hangs_is_an_outage_and_not_a_refusal(gate, connect):
    gate.proxy.spoil("openSession", "hang")
    error = refused(connect(timeout=0.1).open_session, **gate.owner)
    assert (error.code, "did not answer in time" in str(error)) == ("UNAVAILABLE", True)


def test_a_failed_recording_is_not_the_functions_failure_and_hides_none(gate, session, function, caplog):
    gate.proxy.spoil("recordInvocation", {"status": 400, "body": '{"errors":[{"message":"No."}]}'})
    errors = []
    assert session.guard(NOTE, function, on_record_error=errors.append) == "done"
    with pytest.raises(KeyError):
        session.guard(NOTE, Mock(side_effect=KeyError), on_record_error=errors.append)
    assert [error.code for error in errors] == ["BAD_USER_INPUT"] * 2
    broken = Mock(side_effect=ValueError("Broken"))
    assert session.guard(NOTE, function, report=broken, on_record_error=broken) == "done"
    assert caplog.messages == ["An operation ran, but its result was not recorded: Broken"]


def test_request_approval_files_one_request_and_spends_nothing(gate, session):
    assert session.request_approval(NOTE) is None
    first = session.request_approval(REFUND)
    assert session.request_approval(REFUND) == first
    gate.approve(first.id)
    assert session.request_approval(REFUND) is None
    assert (session.preview(REFUND).outcome, gate.status(first.id)) == ("ALLOW", "APPROVED")
    receipt = session.authorize(REFUND).receipt
    assert session.record(name="refund", result="SUCCEEDED", receipt_id=receipt.id).binding == "VERIFIED"


def test_request_approval_asks_again_if_an_approval_lands_between_its_two_calls(gate, session):
    first = session.request_approval(REFUND)
    gate.proxy.spoil("authorize", lambda: gate.approve(first.id), 1)
    assert session.request_approval(REFUND).id != first.id
    assert gate.recorded() == [("FAILED", {"ran": False})]


def test_a_blocking_session_refuses_what_it_could_not_run_before_it_asks(gate):
    async def later(_permit): ...

    def lazily(_permit):
        yield

    session = Client(**gate.options).open_session(**gate.owner)
    for unfit in (later, lazily, None):
        with pytest.raises(TypeError):
            session.guard(NOTE, unfit)
    with pytest.raises(TypeError, match="is async"):
        session.guard(Operation("agent.note", snapshot=lambda: later(None)), Mock())
    assert gate.proxy.inputs("authorize") == []


def test_an_interrupted_run_is_recorded_as_unknown(gate):
    with pytest.raises(KeyboardInterrupt):
        Client(**gate.options).open_session(**gate.owner).guard(NOTE, Mock(side_effect=KeyboardInterrupt))
    assert gate.recorded() == [("UNKNOWN", {"error": "KeyboardInterrupt"})]


def test_a_cancelled_wait_leaves_the_request_and_a_cancelled_run_is_recorded(gate, function):
    async def main():
        session = await AsyncClient(**gate.options).open_session(**gate.owner)
        waiting = asyncio.create_task(session.guard(REFUND, function))
        id = await asyncio.to_thread(gate.awaited, 1)
        waiting.cancel()
        with pytest.raises(asyncio.CancelledError):
            await waiting
        assert gate.status(id) == "PENDING"

        # Unlike asyncio's, this cancels every later await too.
        with anyio.CancelScope() as scope:

            async def stopped(_permit):
                scope.cancel()
                await asyncio.Event().wait()

            await session.guard(NOTE, stopped)

    asyncio.run(main())
    function.assert_not_called()
    assert [result for result, _ in eventually(gate.recorded)] == ["UNKNOWN"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_session_works_in_a_forked_worker(gate):
    session = Client(**gate.options).open_session(**gate.owner)
    worker = multiprocessing.get_context("fork").Process(target=session.guard, args=(NOTE, Mock()), daemon=True)
    worker.start()
    worker.join(30)
    assert (worker.exitcode, gate.recorded()) == (0, [("SUCCEEDED", None)])
