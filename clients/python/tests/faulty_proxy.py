import json
import re
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit


class FaultyProxy(ThreadingHTTPServer):
    """A loopback proxy in front of the gate, which notes every call and spoils the chosen ones.

    A fault is as in bad-answers.json, or a function that runs before the call goes through.
    """

    def __init__(self, target, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.target = urlsplit(target)
        self.url = f"http://127.0.0.1:{self.server_port}/graphql"
        self.calls, self.faults, self.connections = [], {}, []
        Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def spoil(self, field, fault, times=1000):
        self.faults[field] = [fault] * times

    def inputs(self, field):
        return [given for name, given in self.calls if name == field]

    def cut_connections(self):
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.shutdown()
        self.cut_connections()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        self.server.connections.append(self.connection)
        text = self.rfile.read(int(self.headers["content-length"]))
        body = json.loads(text)
        field = re.search(r"\{\s*(\w+)", body["query"])[1]
        planned = self.server.faults.get(field)
        fault = planned.pop() if planned else None
        self.server.calls.append((field, body["variables"].get("input", body["variables"])))
        if callable(fault):
            fault()
        with suppress(OSError):
            self.answer(text, None if callable(fault) else fault)

    def answer(self, text, fault):
        match fault:
            case "cut":
                pass
            case "hang":
                self.rfile.read()
            case {"status": status, "body": body}:
                self.begin(status, fault.get("headers", {}))
                self.wfile.write(body.encode())
            case _:
                with closing(HTTPConnection(self.server.target.netloc)) as onward:
                    names = ["accept", "authorization", "content-type"]
                    onward.request("POST", self.server.target.path, text, {name: self.headers[name] for name in names})
                    self.server.connections.append(onward.sock)
                    self.relay(onward.getresponse(), fault)

    def relay(self, answer, fault):
        if fault == "lose":
            return
        self.begin(answer.status, {"content-type": answer.headers["content-type"]})
        if fault is None:
            with suppress(Exception):
                while chunk := answer.read1():
                    self.wfile.write(chunk)
            return
        result = json.load(answer)
        for path, value in fault["set"].items():
            *outer, last = path.split(".")
            inner = result
            for name in outer:
                inner = inner[name]
            inner[last] = value
        self.wfile.write(json.dumps(result).encode())

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
