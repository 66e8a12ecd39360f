"""Services on loopback, scripted by a function from a request to a response."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Call:
    path: str
    query: dict
    headers: dict
    body: dict

    @property
    def said(self):
        return self.body["messages"][0]["content"]


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", refusal=None):
    text = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": text, "refusal": refusal}
    return Response({"choices": [{"index": 0, "message": message, "finish_reason": finish}]})


def failure(status, message="No.", **details):
    return Response({"error": {"message": message, **details}}, status, {"retry-after-ms": "1"})


@contextmanager
def serving(respond):
    """Yields the server, which has its `url` and the `calls` so far."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            url, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
            body = json.loads(self.rfile.read(size) or "{}")
            call = Call(
                url.path,
                dict(parse_qsl(url.query)),
                {k.title(): v for k, v in self.headers.items()},
                body,
            )
            server.calls.append(call)
            response = server.respond(call)
            if response is None:  # The connection drops.
                return
            is_raw = isinstance(response.body, bytes)
            content = response.body if is_raw else json.dumps(response.body).encode()
            self.send_response(response.status)
            kind = {"Content-Type": "text/html" if is_raw else "application/json"}
            for name, value in (kind | {"Content-Length": len(content)} | response.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = answer

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.respond, server.calls = respond, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
