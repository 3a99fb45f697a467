"""Threads, vectors and interruption, none of which may change a result."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from conformance import differences

import ulpscope
from ulpscope._native import usable_kinds

PLANS = ["declared", "float16", "bfloat16,compute=float32", "fp8", "bfloat16,round=stochastic"]


def test_the_examples_have_webassemblys_bits_flags_and_causes(root):
    names = ["attention-overflow", "rmsnorm-outlier", "stalled-sum", "mixed-precision"]
    jobs = [
        {"task": task, "model": str(root / f"examples/{name}.json"), "inputs": None, "plan": plan}
        for task in ("run", "compare")
        for name in names
        for plan in PLANS
    ]
    assert differences(jobs) == []


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("shape", [(37, 300, 531), (531, 300, 37), (1, 2100, 1501)])
def test_a_product_is_numpys_sum_term_by_term(product, shape, dtype, threads):
    rows, terms, columns = shape
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, terms)).astype(np.float16).astype(dtype)
    y = random.normal(size=(terms, columns)).astype(np.float32).astype(dtype)
    expected = np.zeros((rows, columns), dtype)
    for term in range(terms):
        expected += x[:, term, None] * y[term]
    run = ulpscope.run(product, [x, y], np.dtype(dtype).name, threads=threads)
    np.testing.assert_array_equal(run.outputs["z"], expected, strict=True)


@pytest.mark.parametrize("kind", usable_kinds()[:-1])
def test_the_same_holds_with_narrower_vectors(kind):
    tests = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "webassembly or term_by_term"]
    subprocess.run(tests, env=os.environ | {"ULPSCOPE_CPU": kind}, check=True)


def test_ctrl_c_from_another_thread_stops_one_long_node(product):
    """It would take minutes. That the other thread gets its turn shows that the GIL is free."""
    x = np.full((1000, 1000), 0.1, np.float32)
    threading.Timer(1.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ulpscope.run(product, [x, x], "float256", progress=True)
    assert ulpscope.run(product, [[[2.0]], [[3.0]]]).outputs["z"] == 6


def test_progress_is_shown_on_request_and_not_in_a_log(length, large, capsys):
    ulpscope.compare(length, large)
    assert capsys.readouterr().err == ""
    ulpscope.compare(length, large, progress=True)
    assert "compare" in capsys.readouterr().err
