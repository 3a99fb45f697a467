import contextlib
import http.client
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import nbclient
import nbformat
import onnx
import pytest

import ulpscope


def status_of(url, path):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


@pytest.fixture
def page(length, large, tmp_path):
    onnx.save(length, tmp_path / "length.onnx", save_as_external_data=True, location="weights")
    report = ulpscope.compare(tmp_path / "length.onnx", large, ["bf16", "fp16,compute=fp32"])
    with contextlib.closing(report.show(block=False, open_browser=False)) as served:
        yield served


def test_the_page_opens_on_the_work_asks_no_other_address_and_stores_nothing(page):
    script = Path(__file__).with_name("read-page.js")
    seen = json.loads(subprocess.check_output(["node", script, page.url, "160,000"]))
    assert "length.onnx" in seen["text"]
    home = page.url.partition("#")[0]
    assert [url for url in seen["requests"] if not url.startswith(home)] == []
    assert seen["databases"] == []


def test_only_the_work_is_served_and_only_behind_its_secret(page):
    address = urlsplit(page.url)
    assert address.hostname == "127.0.0.1"
    assert len(address.path) > 32
    assert status_of(page.url, f"{address.path}work") == 200
    for path in ["/", "/work", "/guess/work", f"{address.path}../results.py"]:
        assert status_of(page.url, path) == 404


def test_a_script_serves_until_ctrl_c_and_then_ends(root):
    script = "import sys, ulpscope; ulpscope.compare(sys.argv[1]).show(open_browser=False)"
    command = [sys.executable, "-c", script, root / "examples/attention-overflow.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        url = process.stderr.readline().split()[-1]
        assert "Ctrl+C" in process.stderr.readline()
        assert status_of(url, urlsplit(url).path) == 200
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_the_guides_notebook_runs(root, monkeypatch):
    # The kernel is started as plain `python`.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(root / "docs/guides")
    notebook = nbclient.execute(nbformat.read("python.ipynb", as_version=4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    for part in ("overflows float16", "<svg", "<iframe", "dataframe"):
        assert part in html
