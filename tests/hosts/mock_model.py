"""A model server on loopback that records each request and plays scripted replies."""

import itertools
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import dialects


def strings_in(value):
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        value = list(value.values())
    return [text for part in value for text in strings_in(part)] if isinstance(value, list) else []


@dataclass
class Request:
    path: str
    body: dict

    @property
    def text(self):
        return "\n".join(strings_in(self.body))

    @property
    def is_turn(self):
        """Agents also ask for titles and summaries. Only a turn of the conversation offers tools."""
        items = self.body.get("input", [])
        return bool(self.body.get("tools")) or any(isinstance(item, dict) and item.get("tools") for item in items)


class MockModel:
    def __init__(self):
        self.requests = []
        self.replies = []
        self.aside = "Done."
        self._serials = itertools.count(1)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def play(self, *replies):
        """Forgets earlier requests, and answers the next turns with these: text, a `Call`, or a function of the request."""
        self.requests = []
        self.replies = list(replies)

    @property
    def turns(self):
        return [request for request in self.requests if request.is_turn]

    def answer(self, request, dialect):
        self.requests.append(request)

        reply = self.aside
        if request.is_turn:
            reply = self.replies.pop(0) if self.replies else "Done."
        if callable(reply):
            reply = reply(request)
        return dialect(reply, next(self._serials), request.body.get("model", "mock"))

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def as_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    heading = f"event: {event['type']}\n" if "type" in event else ""
    return f"{heading}data: {json.dumps(event)}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        path = self.path.partition("?")[0]
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        dialect = dialects.for_path(path)
        if not dialect:
            return self.send_error(404)

        request = Request(path, json.loads(sent))
        whole, events = self.server.model.answer(request, dialect)
        if request.body.get("stream") or path.endswith(":streamGenerateContent"):
            self.send("text/event-stream", "".join(map(as_event, events)))
        else:
            self.send("application/json", json.dumps(whole))

    def do_GET(self):
        self.send_error(404)

    def send(self, kind, text):
        payload = text.encode()
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
