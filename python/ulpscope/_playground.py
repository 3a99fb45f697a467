"""The playground on one work, served to this machine alone."""

import contextlib
import json
import mimetypes
import secrets
import sys
import threading
import webbrowser
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePath
from typing import Any

from ulpscope._files import File
from ulpscope._native import core
from ulpscope._progress import in_notebook
from ulpscope._subject import LIMIT_KEYS, Subject, listed

PAGE_FOLDER = Path(__file__).with_name("page")
LOOPBACK = "127.0.0.1"
FRAME_HEIGHT = 720


def _entry(file: File, **more: object) -> dict[str, object]:
    # External data goes by the path that its model gives.
    name = file.name if str(more.get("role")).endswith("data") else PurePath(file.name).name
    return {"name": name, "content": len(file.content), **more}


def _work(subject: Subject, plans: Sequence[str], selected: int) -> list[File]:
    """What a workspace file holds once it is unpacked: a line of JSON, and then each file."""
    options: dict[str, Any] = dict(subject.options)
    model, *weights = subject.graph.files
    files = [(file, "data") for file in weights if file not in subject.inputs]
    files += [(file, "tensors") for file in subject.inputs]
    if subject.original:
        original, *data = subject.original.files
        files += [(original, "reference"), *((file, "reference-data") for file in data)]
    limits = {
        key: options[name] for name, key in LIMIT_KEYS.items() if options.get(name) is not None
    }
    limit = {"limit": limits.pop("maxError")} if "maxError" in limits else {}
    document = {
        "model": _entry(model, isBinary=not core.recognise(model.request())["isText"]),
        "formulaVersion": 2,
        "files": [_entry(file, role=role) for file, role in files],
        "dimensions": dict(options.get("dimensions", {})),
        "parameters": {key: float(each) for key, each in options.get("parameters", {}).items()},
        "generate": listed(options.get("generate", [])),
        "seed": options.get("seed", 0),
        "columns": [core.parse_plan({"plan": plan})["parts"] for plan in plans],
        **limit,
        "measures": {**limits, "outputKinds": dict(options.get("output_kinds", {}))},
        # The reference is column 0.
        "selection": {"column": selected + 1},
    }
    line = json.dumps(document, default=float) + "\n"
    return [File("document", line.encode()), model, *(file for file, _ in files)]


class _Server(ThreadingHTTPServer):
    def __init__(self, work: list[File]) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.work = work
        self.secret = secrets.token_urlsafe(24)
        files = (path for path in PAGE_FOLDER.rglob("*") if path.is_file())
        self.page = {path.relative_to(PAGE_FOLDER).as_posix(): path for path in files}

    def handle_error(self, request: Any, client_address: Any) -> None:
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
        elif name == "work":
            self._send_work()
        elif path is not None:
            self._send([File(name, path.read_bytes())], mimetypes.guess_type(path)[0])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send_work(self) -> None:
        try:
            for file in self.server.work:
                file.require_unchanged()
        except ValueError:
            self.send_error(HTTPStatus.GONE)
        else:
            self._send(self.server.work, None)

    def _send(self, files: list[File], media_type: str | None) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type or "application/octet-stream")
        self.send_header("Content-Length", str(sum(len(file.content) for file in files)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.end_headers()
        for file in files:
            self.wfile.write(file.content)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Page:
    """A playground that is being served, until `close` or the end of the process."""

    def __init__(self, work: list[File]) -> None:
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
