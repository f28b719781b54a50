import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock
from uuid import uuid4

import jwt
import pytest

from support import NOTE, REFUND
from throughline import AccountProof, Client, Contract, NotAllowedError, ThroughlineError

ANA, BEN = AccountProof(provider="acme", id="ana"), AccountProof(provider="acme", id="ben")


@pytest.fixture
def login():
    return Mock(return_value=ANA)


@pytest.fixture
def session(connect, gate, login):
    contract = Contract(workspace="/srv/shop", host="test", tools=["refund"], goal="Close the ticket")
    return connect(account=login).open_session(**gate.owner, conversation="chat-1", contract=contract)


def test_a_resumed_session_keeps_the_conversation_and_contract_and_spends_the_approval(gate, connect, session):
    approval = session.request_approval(REFUND)
    session.close()
    gate.approve(approval.id)
    resumed = connect(account=ANA).resume_session(session.id)
    assert resumed.id != session.id
    assert resumed.current == replace(session.current, id=resumed.id)
    assert resumed.guard(REFUND, lambda permit: permit.decision.approval.id, wait=0) == approval.id
    assert connect(account=ANA).resume_session(session.id, thread="other").current.thread == "other"
    with pytest.raises(ThroughlineError, match="There is no session"):
        connect().resume_session("nothing")


def test_a_change_of_account_opens_one_session_in_which_the_approval_does_not_hold(gate, session, login):
    first = session.id
    gate.approve(session.request_approval(REFUND).id)
    login.return_value = BEN
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(session.authorize, [NOTE] * 3))
    assert [(each["resumes"], each["account"]["id"]) for each in gate.proxy.inputs("openSession")[1:]] == [
        (first, "ben")
    ]
    with pytest.raises(NotAllowedError, match="PRINCIPAL_CHANGED"):
        session.guard(REFUND, pytest.fail, wait=0)
    session.close()
    assert {each["id"] for each in gate.proxy.inputs("closeSession")} == {first, session.id}


def test_the_account_is_read_again_after_a_wait(gate, session, login):
    def on_pending(approval, _decision):
        (gate.approve if login() == ANA else gate.reject)(approval.id)
        login.return_value = BEN

    with pytest.raises(NotAllowedError, match="rejected"):
        session.guard(REFUND, pytest.fail, on_pending=on_pending)


def test_a_run_is_recorded_under_the_account_that_was_allowed_it(gate, session, login, caplog):
    session.guard(NOTE, lambda _: login.configure_mock(return_value=BEN))
    assert [each["account"]["id"] for each in gate.proxy.inputs("recordInvocation")] == ["ana"]
    assert caplog.messages == []


def test_a_refused_account_stops_the_call_and_a_closed_session_is_not_reopened(session, login):
    login.return_value = replace(ANA, provider="unentitled")
    with pytest.raises(ThroughlineError) as refusal:
        session.guard(NOTE, pytest.fail)
    assert refusal.value.code == "FORBIDDEN"
    login.return_value = ANA
    assert session.authorize(NOTE)
    session.close()
    login.return_value = BEN
    assert not session.authorize(NOTE)


def test_a_sub_agent_inherits_from_its_parent_and_cannot_spend_its_approval(gate, session):
    gate.approve(session.request_approval(REFUND).id)
    child = session.open_sub_agent(agent="researcher", contract=Contract(host="other"))
    opened = gate.proxy.inputs("openSession")[-1]
    assert (opened["parent"], opened["contract"]) == (session.id, {"workspace": "/srv/shop", "host": "other"})
    assert (child.current.agent, child.current.task, child.current.conversation) == ("researcher", "task", "chat-1")
    assert child.authorize(REFUND).outcome == "REQUIRE_APPROVAL"


def test_a_lost_answer_to_open_session_is_retried_under_one_key(gate, connect):
    gate.proxy.spoil("openSession", "lose", 1)
    connect().open_session(**gate.owner)
    lost, retried = gate.proxy.inputs("openSession")
    assert lost == retried
    assert lost["idempotencyKey"]


def test_a_renewed_token_keeps_its_session_and_another_subject_or_organization_does_not(gate, connect, caplog):
    claims = {"iss": "https://id.example.com", "aud": "gate", "sub": "ana", "org": "a"}

    def account():
        fresh = {"jti": str(uuid4()), "exp": int(time.time()) + 600}
        return AccountProof(token=jwt.encode(claims | fresh, gate.server.signer, "ES256"))

    session = connect(account=account).open_session(**gate.owner)
    ids = [session.id]
    for change in ({}, {"org": "b"}, {"sub": "ben"}):
        claims |= change
        ids.append(session.guard(NOTE, lambda _: session.id))
    assert [ids.index(id) for id in ids] == [0, 0, 2, 3]
    assert session.current.principal.account.assurance == "VERIFIED"
    assert gate.proxy.inputs("recordInvocation")[0]["account"] != gate.proxy.inputs("authorize")[0]["account"]
    assert caplog.messages == []


def test_the_key_and_address_come_from_the_environment_as_people_paste_them(gate, monkeypatch):
    monkeypatch.setenv("THROUGHLINE_KEY", f"\ufeff{gate.key}\r\n")
    monkeypatch.setenv("THROUGHLINE_URL", gate.server.url.replace("//", "//me:secret@").replace("/graphql", " "))
    assert Client().open_session(**gate.owner).current.principal.caller == "key:agent"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"key": " "}, "THROUGHLINE_KEY"), ({"key": "a b"}, "holds a space"), ({"key": "k", "url": "gate:4000"}, "http")],
)
def test_a_client_that_could_not_work_is_refused_at_once(options, message):
    with pytest.raises(ThroughlineError, match=message):
        Client(**options)
