"""A loopback web site for tests: routes are set one by one, and every request is kept."""

import base64
import hashlib
import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LINK_MAKER = (
    "function link(href, parent) { const a = document.createElement('a'); a.href = href; a.textContent = 'on';"
    " (parent || document.body).appendChild(a); return a }"
)


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = "text/html; charset=utf-8"
    pause: float = 0


def html(*links, body="", script="", head="", title="A page", **answer):
    """A page with served `links`. Its `script` can call `link(href)` to add one more."""
    anchors = "".join(f'<a href="{href}">on</a>' for href in links)
    code = f"<script>{LINK_MAKER}\n{script}</script>" if script else ""
    return Answer(f"<!doctype html><title>{title}</title>{head}<body>{anchors}{body}{code}", **answer)


def scripted(*links, script="", **parts):
    """A page whose links a script makes."""
    return html(script=f"for (const href of {json.dumps(links)}) link(href); {script}", **parts)


def redirect(to, status=302, **headers):
    return Answer(status=status, headers={"Location": to, **{k.replace("_", "-"): v for k, v in headers.items()}})


def plain(body="", status=200, **answer):
    return Answer(body, status, content_type="text/plain", **answer)


def javascript(source, **answer):
    return Answer(source, content_type="text/javascript", **answer)


def api(value=None, **answer):
    return Answer(json.dumps(value), content_type="application/json", **answer)


def never(visit):
    visit.closing.wait(100)


def hang_up(visit):
    return None


def raw(head, forever=b"", pause=0):
    """Exactly these bytes, and then `forever` again and again, or else the connection closes."""

    def route(visit):
        visit.socket.sendall(head)
        while forever and not visit.closing.wait(pause):
            visit.socket.sendall(forever)

    return route


def web_socket(greeting):
    """Accepts a WebSocket, sends one short message, and stays open."""

    def route(visit):
        accept_socket(visit, bytes([0x81, len(greeting)]) + greeting.encode())
        never(visit)

    return route


def accept_socket(visit, frames):
    key = visit.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
    lines = ["HTTP/1.1 101 OK", "Upgrade: websocket", "Connection: Upgrade", f"Sec-WebSocket-Accept: {accept}"]
    lines += [f"Sec-WebSocket-Protocol: {name}" for name in visit.headers.get_all("Sec-WebSocket-Protocol", ())]
    visit.socket.sendall("\r\n".join([*lines, "", ""]).encode() + frames)


def one_after_another(*routes):
    """The last route answers from then on."""
    left = list(routes)
    return lambda visit: _resolve(left.pop(0) if left[1:] else left[0], visit)


@dataclass
class Visit:
    """A request. A route function gets it, and returns an Answer, or None after using `socket` itself."""

    method: str
    target: str
    headers: object
    body: bytes
    time: float
    socket: object
    closing: threading.Event

    @property
    def path(self):
        return self.target.partition("?")[0]


class Site(dict):
    """Maps a path, or a path with its query, to an Answer or a route function. `otherwise` takes the rest."""

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__({"/robots.txt": plain(status=404)})
        self.otherwise = plain("Nothing here", 404)
        self.visits, self.probes = [], []
        self.closing = threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.origin = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def robots(self, rules):
        self["/robots.txt"] = plain(f"User-agent: *\n{rules}\n")

    def asked(self, path):
        return [visit for visit in self.visits if path in (visit.path, visit.target)]

    @property
    def requested(self):
        return {visit.target for visit in self.visits}

    def close(self):
        if not self.closing.is_set():
            self.closing.set()
            self._server.shutdown()
            self._server.server_close()


def _resolve(route, visit):
    return route(visit) if callable(route) else route


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        # Clients hang up whenever they like; anything else is a mistake in a test's route.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        visit = Visit(self.command, self.path, self.headers, body, time.monotonic(), self.connection, site.closing)
        (site.probes if "render-crawl-not-found-" in self.path else site.visits).append(visit)
        answer = _resolve(site.get(visit.target) or site.get(visit.path) or site.otherwise, visit)
        if answer is None:
            self.close_connection = True
            return
        site.closing.wait(answer.pause)
        content = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {
            "Content-Type": answer.content_type,
            "Content-Length": len(content),
            **answer.headers,
        }.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_OPTIONS = do_CONNECT = serve

    def log_message(self, *_):
        pass
