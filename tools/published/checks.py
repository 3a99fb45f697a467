"""One file, run by ulpscope beside ONNX Runtime."""

import json
import pathlib
import subprocess
import tempfile
import time

import numpy
import onnx

from . import stages
from .subject import Arrays, Subject, run_in_onnx_runtime

PROGRAM = pathlib.Path(__file__).parents[2] / "dist/cli/main.js"
# Two runs in float32 differ by their orders of summation. A wrong operator is far outside this.
AGREEMENT = 1e-4


def call(*words: str | pathlib.Path) -> str:
    """Gives the JSON. A plan that breaks the model is an answer too, whatever the exit status."""
    done = subprocess.run(
        ["node", PROGRAM, *words, "--json"], check=False, stdout=subprocess.PIPE, text=True
    )
    if not json.loads(done.stdout)["ok"]:
        raise SystemExit(f"{words[1]} was refused: {done.stdout}")
    return done.stdout


def run_in_ulpscope(model: pathlib.Path, inputs: Arrays, scratch: pathlib.Path) -> Arrays:
    numpy.savez(scratch / "inputs.npz", **inputs)
    call("run", model, "--inputs", scratch / "inputs.npz", "-o", scratch / "outputs.npz")
    return dict(numpy.load(scratch / "outputs.npz"))


def distance(ones: Arrays, others: Arrays) -> float:
    """The largest relative error of an output, in the 2-norm."""
    errors = [
        numpy.linalg.norm(one.astype(float) - other) / (numpy.linalg.norm(other) or 1)
        if one.shape == other.shape
        else numpy.inf
        for one, other in zip(ones.values(), others.values(), strict=True)
    ]
    return float(numpy.max(errors))


def distance_by_stages(path: pathlib.Path, inputs: Arrays, scratch: pathlib.Path) -> float:
    """Each stage starts from the values that ONNX Runtime had there."""
    model, copy = onnx.load(path), scratch / "model.onnx"
    seams = stages.expose_seams(model)
    onnx.save(model, copy)
    theirs = run_in_onnx_runtime(copy, inputs)
    given = stages.cut(model, {name: theirs[name] for name in seams})
    onnx.save(model, copy)
    return distance(run_in_ulpscope(copy, inputs | given, scratch), theirs)


def agrees(model: pathlib.Path, inputs: Arrays, scratch: pathlib.Path) -> bool:
    theirs = run_in_onnx_runtime(model, inputs)
    found = distance(run_in_ulpscope(model, inputs, scratch), theirs)
    print(f"  from ONNX Runtime: {found:.1e}")
    if found > AGREEMENT:
        own = distance(run_in_onnx_runtime(model, inputs, is_fused=True), theirs)
        found = distance_by_stages(model, inputs, scratch)
        print(f"  by stages: {found:.1e}. ONNX Runtime's own fusions move it by {own:.1e}")
    return found <= AGREEMENT


def print_verdicts(model: pathlib.Path, inputs: pathlib.Path, seeks_causes: bool) -> None:
    start = time.monotonic()
    flags = [] if seeks_causes else ["--no-causes"]
    for plan in json.loads(call("compare", model, "--inputs", inputs, *flags))["plans"]:
        print(f"  {plan['plan']}: {plan['verdict']}, error {plan['relative_error']}")
        if plan["cause"]:
            print(f"    {plan['cause']['message']}")
    print(f"  compared in {time.monotonic() - start:.0f} s", flush=True)


def check(subject: Subject, model: pathlib.Path, seeks_causes: bool) -> bool:
    print(f"{subject.repository}, {model.name}")
    with tempfile.TemporaryDirectory() as scratch:
        is_right = agrees(model, subject.load_inputs(), pathlib.Path(scratch))
    if not is_right:
        print("  DISAGREES")
    print_verdicts(model, subject.inputs_file, seeks_causes)
    return is_right
