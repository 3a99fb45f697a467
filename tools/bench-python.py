"""Times the Python package beside native ONNX Runtime, and beside the command line.

Usage: python tools/bench-python.py [MODEL INPUTS]
It needs ulpscope, onnx and onnxruntime. With a model, it also times the default comparison.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper

import ulpscope

SIDE = 1024
COMMAND_LINE = Path(__file__).parents[1] / "dist/cli/main.js"


def processor_time() -> float:
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def race(sides: Mapping[str, Callable[[], object]], rounds: int) -> None:
    """The sides alternate, and each counts with its best round."""
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, work in sides.items():
            start, used = time.perf_counter(), processor_time()
            work()
            times[name].append((time.perf_counter() - start, processor_time() - used))
    for name, taken in times.items():
        clock, processor = map(min, zip(*taken, strict=True))
        print(f"{name:44} {clock:8.4f} s on the clock {processor:8.4f} s of processor")


def race_products() -> None:
    x, y, z = (helper.make_tensor_value_info(n, TensorProto.FLOAT, [SIDE, SIDE]) for n in "xyz")
    graph = helper.make_graph([helper.make_node("MatMul", ["x", "y"], ["z"])], "g", [x, y], [z])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    random = np.random.default_rng(0)
    inputs = {name: random.standard_normal((SIDE, SIDE), np.float32) for name in "xy"}
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    plan = "float16,compute=float32"
    sides = {
        f"product, {plan}": lambda: ulpscope.run(model, inputs, plan, threads=1),
        "product, ONNX Runtime in float32": lambda: session.run(None, inputs),
    }
    race(sides, rounds=20)


def race_comparisons(model: str, inputs: str) -> None:
    command = ["node", str(COMMAND_LINE), "compare", model, "--inputs", inputs]
    sides = {
        "comparison, Python": lambda: ulpscope.compare(model, inputs),
        "comparison, Node": lambda: subprocess.run(command, capture_output=True, check=True),
    }
    race(sides, rounds=2)


if __name__ == "__main__":
    race_products()
    if sys.argv[1:]:
        race_comparisons(*sys.argv[1:])
