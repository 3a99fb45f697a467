"""The playground on one work, served to this machine alone."""

import contextlib
import json
import mimetypes
import mmap
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import SupportsFloat

from ulpscope._files import File
from ulpscope._native import core
from ulpscope._progress import in_notebook
from ulpscope._subject import LIMIT_KEYS, Subject, listed

PAGE_FOLDER = Path(__file__).with_name("page")
LOOPBACK = "127.0.0.1"
FRAME_HEIGHT = 720


def _given(**settings: object) -> dict[str, object]:
    return {key: value for key, value in settings.items() if value is not None}


def _work(subject: Subject, plans: Sequence[str], selected: int) -> dict[str, File]:
    """By address: the call as web/opening/served.ts takes it, and each of its files."""
    addresses = {file: f"work/{place}" for place, file in enumerate(subject.files)}

    def addressed(files: list[File]) -> list[dict[str, str]]:
        return [{"path": file.name, "bytes": addresses[file]} for file in files]

    options, graph, original = subject.options, subject.graph, subject.original
    limits = {key: options.get(name) for name, key in LIMIT_KEYS.items()}
    # JSON has no infinity.
    finite_limits = {
        key: min(float(limit), sys.float_info.max)
        for key, limit in limits.items()
        if isinstance(limit, SupportsFloat)
    }
    titled = _given(title=subject.title)
    call = _given(
        model=addressed([file for file in graph.files if file not in subject.inputs]),
        isText=core.recognise(graph.files[0].request())["isText"],
        inputs=addressed(subject.inputs),
        observed=addressed(subject.observed),
        referenceModel=original and addressed(original.files),
        reference=subject.reference and core.parse_plan(subject.reference)["plan"],
        plans=[core.parse_plan({"plan": plan})["parts"] | titled for plan in plans],
        selected=selected,
        prepared={key: subject.preview[key] for key in ("dimensions", "assumedDimensions")},
        dimensions=dict(options.get("dimensions", {})),
        parameters={name: str(value) for name, value in options.get("parameters", {}).items()},
        generate=listed(options.get("generate", [])),
        seed=options.get("seed"),
        measures=_given(**finite_limits, outputKinds=dict(options.get("output_kinds", {})) or None),
    )
    files = {address: file for file, address in addresses.items()}
    return {"work": File("call", json.dumps(call, default=float).encode()), **files}


class _Server(ThreadingHTTPServer):
    def __init__(self, work: dict[str, File]) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.work = work
        self.secret = secrets.token_urlsafe(24)
        files = (path for path in PAGE_FOLDER.rglob("*") if path.is_file())
        self.page = {path.relative_to(PAGE_FOLDER).as_posix(): path for path in files}

    def handle_error(
        self, request: socket.socket | tuple[bytes, socket.socket], client_address: object
    ) -> None:
        # A browser hangs up when its tab is closed.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        secret, _, name = self.path.partition("?")[0].removeprefix("/").partition("/")
        path = self.server.page.get(name or "index.html")
        if not secrets.compare_digest(secret.encode(), self.server.secret.encode()):
            self.send_error(HTTPStatus.NOT_FOUND)
        elif name in self.server.work:
            self._send_work(self.server.work[name])
        elif path is not None:
            self._send(path.read_bytes(), mimetypes.guess_type(path)[0])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send_work(self, file: File) -> None:
        try:
            file.require_unchanged()
        except ValueError:
            self.send_error(HTTPStatus.GONE)
        else:
            self._send(file.content, None)

    def _send(self, content: bytes | mmap.mmap, media_type: str | None) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type or "application/octet-stream")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Page:
    """A playground that is being served, until `close` or the end of the process."""

    def __init__(self, work: dict[str, File]) -> None:
        self._server = _Server(work)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.url = f"http://{LOOPBACK}:{self._server.server_port}/{self._server.secret}/#served"

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def __repr__(self) -> str:
        return f"<the playground at {self.url}>"

    def _ipython_display_(self) -> None:
        """`show` has put it in the notebook already."""


def show(
    subject: Subject, plans: Sequence[str], selected: int, block: bool | None, open_browser: bool
) -> Page:
    subject.require_unchanged()
    page = Page(_work(subject, plans, selected))
    if in_notebook():
        from IPython.display import IFrame, display

        display(IFrame(page.url, "100%", FRAME_HEIGHT))
    else:
        print(f"The playground is at {page.url}", file=sys.stderr, flush=True)
        if open_browser:
            webbrowser.open(page.url)
    is_script = not (in_notebook() or hasattr(sys, "ps1") or sys.flags.interactive)
    if is_script if block is None else block:
        with contextlib.closing(page), contextlib.suppress(KeyboardInterrupt):
            print("Press Ctrl+C to go on.", file=sys.stderr, flush=True)
            threading.Event().wait()
    return page
