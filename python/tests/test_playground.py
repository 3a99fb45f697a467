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
import numpy as np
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


def read_page(page, awaited):
    script = Path(__file__).with_name("read-page.js")
    return json.loads(subprocess.check_output(["node", script, page.url, awaited]))


def text_of_page(result, awaited):
    with contextlib.closing(result.show(block=False, open_browser=False)) as page:
        return read_page(page, awaited)["text"]


def test_the_page_opens_on_the_work_asks_no_other_address_and_stores_nothing(page):
    seen = read_page(page, "160,000")
    assert "length.onnx" in seen["text"]
    home = page.url.partition("#")[0]
    assert [url for url in seen["requests"] if not url.startswith(home)] == []
    assert seen["databases"] == []


@pytest.mark.filterwarnings("ignore::ulpscope.UlpscopeWarning")
def test_the_page_gives_the_reports_cause_under_every_option(product):
    product.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "sequence_length"
    options = {"dimensions": {"k": 300, "n": 7}, "generate": "uniform:3", "seed": np.int64(5)}
    limits = {"max_error": 1e-9, "max_kl": float("inf"), "output_kinds": {"z": "scores"}}
    report = ulpscope.compare(product, None, "bfloat16", keep=["x"], **options, **limits)
    assert report.inputs[0].shape[0] > 1
    assert report.plans[0].cause.message.replace("`", "") in text_of_page(report, "Cause")


def test_observed_outputs_a_reference_model_and_parameters_go_to_the_page(tmp_path):
    formula = tmp_path / "tripled.ulp"
    formula.write_text("n = param(2, 1, 9)\ny = n * 3\n")
    settings = {"parameters": {"n": np.float32(1.1)}, "reference_model": formula}
    report = ulpscope.compare(formula, observed=3.3, min_cosine=None, **settings)
    text = text_of_page(report, "closest to")
    assert "the reference: tripled.ulp" in text
    assert f"at a distance of {report.observed.message.rpartition(' ')[2]}" in text


def test_the_page_refuses_what_it_cannot_hold(length, large):
    text = text_of_page(ulpscope.compare(length, large, reference="fp32"), "cannot be shown")
    assert "not against float32" in text


def test_a_file_that_has_changed_is_not_served(page, tmp_path):
    (tmp_path / "weights").write_bytes(b"")
    assert "Call show() again" in read_page(page, "cannot be shown")["text"]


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
