"""One file, run by ulpscope beside ONNX Runtime."""

import json
import pathlib
import subprocess
import tempfile
import time

import numpy

from .subject import Subject

PROGRAM = pathlib.Path(__file__).parents[2] / "dist/cli/main.js"
# Two runs in float32 differ by their orders of summation. A wrong operator is far outside this.
AGREEMENT = 1e-4


def call(subject: Subject, command: str, model: pathlib.Path, *options: str) -> str:
    """Gives the JSON. Status 1 is an answer too: a plan that breaks the model."""
    line = ["node", PROGRAM, command, model, "--inputs", subject.inputs_file, "--json", *options]
    return subprocess.run(line, check=False, stdout=subprocess.PIPE, text=True).stdout


def distance_from_onnx_runtime(subject: Subject, model: pathlib.Path) -> float:
    """The largest relative error of an output, in the 2-norm."""
    with tempfile.TemporaryDirectory() as folder:
        written = pathlib.Path(folder, "outputs.npz")
        answer = call(subject, "run", model, "-o", str(written))
        if not written.exists():
            raise SystemExit(f"{model} was refused: {answer}")
        ours = list(numpy.load(written).values())
    theirs = subject.run_in_onnx_runtime(model).values()
    distances = [
        numpy.linalg.norm(one - other) / numpy.linalg.norm(other)
        if one.shape == other.shape
        else numpy.inf
        for one, other in zip(ours, theirs, strict=True)
    ]
    return float(numpy.max(distances))


def check(subject: Subject, model: pathlib.Path) -> bool:
    distance = distance_from_onnx_runtime(subject, model)
    agrees = distance <= AGREEMENT
    print(f"{subject.repository}, {model.name}")
    print(f"  {'agrees with' if agrees else 'DIFFERS from'} ONNX Runtime: {distance:.1e}")
    start = time.monotonic()
    comparison = json.loads(call(subject, "compare", model))
    for plan in comparison["plans"]:
        print(f"  {plan['plan']}: {plan['error']}")
    print(f"  compared in {time.monotonic() - start:.0f} s", flush=True)
    return agrees
