"""The playground on one work, served to this machine alone."""

import contextlib
import json
import mimetypes
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from decimal import Decimal
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePath
from typing import SupportsFloat

from ulpscope._files import File
from ulpscope._native import core
from ulpscope._progress import in_notebook
from ulpscope._subject import LIMIT_KEYS, Subject, listed

PAGE_FOLDER = Path(__file__).with_name("page")
LOOPBACK = "127.0.0.1"
FRAME_HEIGHT = 720
# A workspace has no field for it.
REFERENCE_OF_PAGE = "float64"


def _entry(file: File, **more: object) -> dict[str, object]:
    # External data goes by the path that its model gives.
    name = file.name if str(more.get("role")).endswith("data") else PurePath(file.name).name
    return {"name": name, "content": len(file.content), **more}


def _parameter(name: str, value: object) -> float:
    """The page hands the core the shortest decimal of a float64."""
    number = float(str(value))
    if Decimal(repr(number)) != Decimal(str(value)):
        raise ValueError(f"the playground holds {name} as a float64, which {value} is not")
    return number


def _settings(subject: Subject) -> dict[str, object]:
    """The page must show what the result says, so what it cannot hold is refused."""
    options = subject.options
    reference = subject.reference and core.parse_plan(subject.reference)["plan"]
    if reference not in (None, REFERENCE_OF_PAGE):
        raise ValueError(
            f"the playground measures against {REFERENCE_OF_PAGE} or a model, and not against "
            f"{reference}: leave out `reference`, and give it as one of the plans"
        )
    # The page takes a size that it is not told as 1.
    sizes = {each["name"]: each["size"] for each in subject.preview["dimensions"]}
    chosen = {name: sizes[name] for name in subject.preview["assumedDimensions"]}
    given = {key: options.get(name) for name, key in LIMIT_KEYS.items()}
    # JSON has no infinity.
    limits = {
        key: min(float(limit), sys.float_info.max)
        for key, limit in given.items()
        if isinstance(limit, SupportsFloat)
    }
    on_error = {"limit": limits.pop("maxError")} if "maxError" in limits else {}
    parameters = options.get("parameters", {})
    return {
        "dimensions": {**chosen, **options.get("dimensions", {})},
        "parameters": {name: _parameter(name, value) for name, value in parameters.items()},
        "generate": listed(options.get("generate", [])),
        "seed": options.get("seed") or 0,
        **on_error,
        "measures": {**limits, "outputKinds": dict(options.get("output_kinds", {}))},
    }


def _work(subject: Subject, plans: Sequence[str], selected: int) -> list[File]:
    """What a workspace file holds once it is unpacked: a line of JSON, and then each file."""
    model, *weights = subject.graph.files
    files = [(file, "data") for file in weights if file not in subject.inputs]
    files += [(file, "tensors") for file in subject.inputs]
    files += [(file, "observed") for file in subject.observed]
    if subject.original:
        original, *data = subject.original.files
        files += [(original, "reference"), *((file, "reference-data") for file in data)]
    document = {
        "model": _entry(model, isBinary=not core.recognise(model.request())["isText"]),
        "formulaVersion": 2,
        "files": [_entry(file, role=role) for file, role in files],
        **_settings(subject),
        "columns": [core.parse_plan({"plan": plan})["parts"] for plan in plans],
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

    def log_message(self, format: str, *args: object) -> None:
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
