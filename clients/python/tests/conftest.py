"""One real server for the run, from the checkout's build. Each test has its own project, key and proxy."""

import json
import re
import signal
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from uuid import uuid4

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from faulty_proxy import FaultyProxy
from support import CLI, Awaited, environment, eventually
from throughline import AsyncClient, Client

MAX_TEST_SECONDS = 120


@pytest.fixture(autouse=True)
def deadline():
    """A wait that nobody answers would last for a day."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("The test took too long."))
    signal.alarm(MAX_TEST_SECONDS)
    yield
    signal.alarm(0)


@pytest.fixture(scope="session")
def server():
    signer = ec.generate_private_key(ec.SECP256R1())
    jwks = {"keys": [jwt.algorithms.ECAlgorithm.to_jwk(signer.public_key(), as_dict=True)]}
    issuer = {"issuer": "https://id.example.com", "audience": "gate", "provider": "corp", "organizationClaim": "org"}
    with TemporaryDirectory() as name:
        home = Path(name)
        # Under root, PostgreSQL runs as another user.
        home.chmod(0o755)
        (home / "config.json").write_text(json.dumps({"issuers": [{**issuer, "jwks": jwks}]}))
        env = environment(
            HOME=name, PORT="0", THROUGHLINE_DATA_DIR=f"{name}/data", THROUGHLINE_CONFIG=f"{name}/config.json"
        )
        log = home / "log"
        with log.open("w") as output, subprocess.Popen([*CLI, "serve"], env=env, stdout=output, stderr=output) as child:
            try:
                eventually(lambda: child.poll() is not None or "/graphql" in log.read_text())
                assert child.poll() is None, log.read_text()
                url = re.search(r"http:\S+/graphql", log.read_text())[0]
                headers = {"authorization": f"Bearer {(home / 'data/admin.key').read_text().strip()}"}
                with httpx.Client(headers=headers, trust_env=False, timeout=30) as admin:
                    jwks = admin.get(url.replace("graphql", ".well-known/jwks.json")).json()
                    yield SimpleNamespace(url=url, admin=admin, jwks=jwks, signer=signer)
            finally:
                child.terminate()


class Gate:
    def __init__(self, server, proxy):
        self.server, self.proxy = server, proxy
        self.project = f"shop-{uuid4()}"
        self.owner = {"project": self.project, "agent": "bot", "role": "developer", "task": "task", "thread": "main"}
        key = '{subject: "agent", permissions: [ACT], attests: ["acme"]}'
        self.key = self.admin(f"mutation {{ createApiKey(input: {key}) {{ secret }} }}")["secret"]
        self.options = {"url": proxy.url, "key": self.key}

    def admin(self, query, **variables):
        answer = self.server.admin.post(self.server.url, json={"query": query, "variables": variables}).json()
        assert "errors" not in answer, answer
        return next(iter(answer["data"].values()))

    def approve(self, id, comment=None):
        self.admin("mutation($id: ID!, $c: String) { approve(input: {id: $id, comment: $c}) { id } }", id=id, c=comment)

    def reject(self, id, comment="Not today"):
        self.admin("mutation($id: ID!, $c: String) { reject(id: $id, comment: $c) { id } }", id=id, c=comment)

    def rework(self, project, task, reason):
        query = (
            "mutation($p: String!, $t: String!, $r: String!) { reworkTask(project: $p, task: $t, reason: $r) { id } }"
        )
        self.admin(query, p=project, t=task, r=reason)

    def approving(self, approval, _decision):
        self.approve(approval.id)

    def status(self, id):
        return self.admin("query($id: ID!) { approval(id: $id) { status } }", id=id)["status"]

    def awaited(self, count):
        """The request of the latest wait, once there have been this many waits."""
        return eventually(lambda: self.proxy.inputs("approvalChanged")[count - 1 :])[-1]["id"]

    def recorded(self):
        return [(each["result"], each.get("evidence")) for each in self.proxy.inputs("recordInvocation")]


@pytest.fixture
def gate(server):
    with closing(FaultyProxy(server.url)) as proxy:
        yield Gate(server, proxy)


@pytest.fixture(params=["blocking", "async"])
def connect(request, gate):
    def connect(**options):
        options = gate.options | options
        return Client(**options) if request.param == "blocking" else Awaited(AsyncClient(**options))

    return connect


@pytest.fixture
def session(connect, gate):
    return connect(retries=1).open_session(**gate.owner)
