"""A loopback server that answers as the judge's service does."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

KEY = "stand-in-" + "k7" * 8


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.connections = 0
        self.requests = []
        self.keys = []
        self.answers = {}
        """By question. One not listed gets 0, and None leaves it out."""
        self.status = 200
        self.headers = {}
        self.body = None
        self.drips = False
        self.stopped = Event()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def reply_to(self, request):
        given = {name: self.answers.get(name, 0) for name in request["questions"]}
        answers = {name: {"type": "noul", "noul": p} for name, p in given.items() if p is not None}
        usage = {"input_tokens": 1, "output_tokens": 1}
        return json.dumps({"model": request["model"], "usage": usage, "answers": answers}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        self.send_response(server.status)
        for name, value in {"Content-Type": "application/json", **server.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            while server.drips and not server.stopped.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(server.body or server.reply_to(request))

    def log_message(self, *_):
        """Tests read stderr."""


@contextmanager
def stand_in(tls=None):
    with StandIn() as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http:", "https:")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopped.set()
            server.shutdown()
