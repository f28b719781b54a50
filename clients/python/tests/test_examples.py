import json
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from support import CLI, ROOT, environment, eventually


def example(name):
    return [sys.executable, str(ROOT / "examples" / name)]


@pytest.fixture
def start(gate, tmp_path):
    # The examples all name one task, and a rejection would outlast its test.
    gate.rework("shop", "ticket-1042", "Next test")
    env = environment(HOME=str(tmp_path), THROUGHLINE_URL=gate.proxy.url, THROUGHLINE_KEY=gate.key)
    with ExitStack() as stack:

        def start(*command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
            child = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, env=env, **pipes))
            stack.callback(child.kill)
            return child

        yield start


def test_the_first_example_waits_for_a_person(gate, start):
    child = start(*example("guard.py"))
    gate.approve(id := gate.awaited(1))
    waiting, refunded = child.communicate(timeout=30)[0].splitlines()
    assert (id in waiting, refunded, child.returncode) == (True, "Refunded 2500 cents.", 0)


@pytest.mark.parametrize(("name", "first", "last"), [("guard.py", "from", "\0"), ("mcp_server.py", "check =", "\n@")])
def test_the_docs_show_the_examples(name, first, last):
    source = (ROOT / "examples" / name).read_text()
    assert source[source.index(first) :].split(last)[0].strip() in (ROOT / "docs/python.md").read_text("utf-8")


def test_a_langgraph_agent_that_is_interrupted_killed_and_resumed_refunds_once(gate, start, tmp_path):
    first = start(*example("langgraph_agent.py"), "run.pickle")
    id = gate.awaited(1)
    first.kill()
    assert first.wait() == -signal.SIGKILL
    [paused] = first.stdout.readlines()
    assert paused.startswith("Paused for a person") and id in paused

    gate.approve(id)
    shutil.copy(tmp_path / "run.pickle", tmp_path / "copy.pickle")
    second = start(*example("langgraph_agent.py"), "run.pickle")
    said = second.communicate(timeout=60)[0]
    assert said == "Refunded 2500 cents on order 1042.\nThe tool said: The refund is on its way.\n"
    assert gate.proxy.inputs("openSession")[1]["resumes"] == gate.proxy.inputs("authorize")[0]["sessionId"]

    # As if it had been killed after the refund and before the next checkpoint.
    replay = start(*example("langgraph_agent.py"), "copy.pickle")
    gate.reject(gate.awaited(2), "Already refunded")
    said = replay.communicate(timeout=60)[0]
    assert said.startswith("Paused for a person") and "Already refunded" in said and "Refunded 2500" not in said
    assert (gate.recorded(), gate.status(id)) == ([("SUCCEEDED", None)], "CONSUMED")


def test_an_mcp_server_refuses_a_direct_call_and_runs_one_that_the_proxy_let_through(gate, start, tmp_path):
    (tmp_path / "jwks.json").write_text(json.dumps(gate.server.jwks))
    command = [*example("mcp_server.py"), "jwks.json"]

    def send(child, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=child.stdin, flush=True)

    def result(child):
        return next(message for message in map(json.loads, child.stdout) if "id" in message)["result"]

    direct, gated = start(*command), start(*CLI, "mcp", "--name", "shop", "--", *command)
    for child in (direct, gated):
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        send(child, id=1, method="initialize", params=hello)
        result(child)
        send(child, method="notifications/initialized")
        # The tool's schema drops `note`.
        arguments = {"order": "1042", "cents": 2500, "note": ["é", 1e-5]}
        send(child, id=2, method="tools/call", params={"name": "refund", "arguments": arguments})
    gate.approve(gate.awaited(1))
    assert "This call has no receipt" in result(direct)["content"][0]["text"]
    assert result(gated)["content"][0]["text"] == "Refunded 2500 cents on order 1042."
    gated.stdin.close()
    eventually(lambda: gated.poll() is not None)
