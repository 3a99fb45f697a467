"""Checks the StableHLO that ulpscope writes against MLIR's verifier and XLA on the CPU.

    python tools/check-with-jaxlib.py [--plan PLAN] [--ulps N] [--verify-only] MODEL...

It needs JAX and a built ulpscope. Each model is converted and verified. Then XLA runs the text and
ulpscope the model itself, both on the inputs.json or inputs.npz beside it, or on seeded inputs.
"""

import argparse
import collections
import json
import math
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

import jax
import jax.extend
import ml_dtypes
import numpy as np
from jax._src.interpreters import mlir
from jaxlib import xla_client
from jaxlib.mlir import ir

ROOT = pathlib.Path(__file__).resolve().parent.parent
COMMAND = ["node", ROOT / json.loads((ROOT / "package.json").read_text())["bin"]["ulpscope"]]


class Refused(Exception):
    """ulpscope declined, and said why."""


def ulpscope(*arguments: str | pathlib.Path) -> Any:
    done = subprocess.run([*COMMAND, *arguments, "--json"], capture_output=True, check=False)
    answer = json.loads(done.stdout)
    if done.returncode != 0:
        raise Refused(answer["diagnostics"][0]["message"])
    return answer


def from_words(tensor: dict[str, Any], dtype: np.dtype) -> np.ndarray:
    words = np.array([int(word, 0) for word in tensor["bits"]], dtype=np.uint64)
    return words.astype(f"u{dtype.itemsize}").view(dtype).reshape(tensor["shape"])


def dtype_of(element: ir.Type) -> np.dtype:
    """The NumPy type of an element type of MLIR."""
    name = str(element)
    if name == "i1":
        return np.dtype(bool)
    for prefix, full in (("ui", "uint"), ("i", "int"), ("bf", "bfloat"), ("f", "float")):
        if name.startswith(prefix):
            name = full + name.removeprefix(prefix).replace("E", "_e").lower()
            break
    return np.dtype(getattr(ml_dtypes, name, name))


def is_float(dtype: np.dtype) -> bool:
    return "float" in dtype.name


def seeded_array(generator: np.random.Generator, tensor_type: ir.RankedTensorType) -> np.ndarray:
    """Eighths, or zeros and ones, which nearly every type holds exactly."""
    if is_float(dtype_of(tensor_type.element_type)):
        return generator.integers(-8, 9, tensor_type.shape) / 8
    return generator.integers(0, 2, tensor_type.shape)


def inputs_of(
    model: pathlib.Path, types: list[ir.RankedTensorType], scratch: pathlib.Path
) -> tuple[list[np.ndarray], pathlib.Path]:
    """The arrays, and the file that holds them for ulpscope."""
    if (path := model.with_name("inputs.json")).exists():
        tensors = json.loads(path.read_text())["inputs"]
        pairs = zip(tensors, types, strict=True)
        return [from_words(x, dtype_of(t.element_type)) for x, t in pairs], path
    if not (path := model.with_name("inputs.npz")).exists():
        path = scratch / "inputs.npz"
        generator = np.random.default_rng(0)
        np.savez(path, *(seeded_array(generator, each) for each in types))
    stored = np.load(path)
    return [stored[f"arr_{i}"].astype(dtype_of(t.element_type)) for i, t in enumerate(types)], path


def run_on_xla(text: str, arrays: list[np.ndarray]) -> list[np.ndarray]:
    backend = jax.extend.backend.get_backend("cpu")
    options = xla_client.CompileOptions()
    options.env_option_overrides = [("xla_allow_excess_precision", False)]
    executable = backend.compile_and_load(text, backend.devices()[:1], options)
    return [np.asarray(x) for x in executable.execute([jax.device_put(x) for x in arrays])]


def coarsest_step(text: str) -> float:
    """A result is no more precise than a 16-bit type that it was computed in."""
    return 2**-7 if "bf16>" in text else 2**-10 if "f16>" in text else 0


def distance(theirs: np.ndarray, ours: np.ndarray, step: float) -> float:
    """The largest difference, in units in the last place of the tensor's largest finite value."""
    if not is_float(ours.dtype):
        return 0 if np.array_equal(theirs, ours) else math.inf
    info = ml_dtypes.finfo(ours.dtype)
    theirs, ours = theirs.astype(np.float64), ours.astype(np.float64)
    finite = np.isfinite(theirs) & np.isfinite(ours)
    if not np.array_equal(theirs[~finite], ours[~finite], equal_nan=True):
        return math.inf
    # XLA flushes subnormals.
    difference = np.abs(theirs[finite] - ours[finite]).max(initial=0) - float(info.tiny)
    if difference <= 0:
        return 0
    largest = max(np.abs(ours[finite]).max(), float(info.tiny))
    return float(difference / (max(float(info.eps), step) * largest))


def check(
    model: pathlib.Path, options: argparse.Namespace, scratch: pathlib.Path
) -> tuple[str, str | None]:
    """An outcome, and what there is to say about it."""
    written = scratch / "model.mlir"
    given = next(model.parent.glob("inputs.*"), None)
    plan = ["--plan", options.plan]
    target = ["--to", "stablehlo", "-o", str(written)]
    ulpscope("convert", model, *plan, *(["--inputs", str(given)] if given else []), *target)
    text = written.read_text()
    with mlir.make_ir_context():
        try:
            module = ir.Module.parse(text)
            module.operation.verify()
        except ir.MLIRError as error:
            return "INVALID", str(error)
        # A 6-bit float makes XLA abort the process.
        if options.verify_only or "f6E" in text:
            return "verified", None
        types = module.body.operations[0].type.inputs
        arrays, inputs = inputs_of(model, types, scratch)
    ours = ulpscope("run", model, *plan, *(["--inputs", str(inputs)] if arrays else []))["outputs"]
    try:
        theirs = run_on_xla(text, arrays)
    except jax.errors.JaxRuntimeError as error:
        return "verified, but XLA cannot run it", str(error)
    pairs = zip(theirs, ours, strict=True)
    worst = max(distance(x, from_words(y, x.dtype), coarsest_step(text)) for x, y in pairs)
    return ("agrees", None) if worst <= options.ulps else ("DIFFERS", f"by {worst:.3g} ulps")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="+", type=pathlib.Path)
    parser.add_argument("--plan", default="declared")
    parser.add_argument("--ulps", type=float, default=32, help="the most that counts as rounding")
    parser.add_argument("--verify-only", action="store_true", help="for models too large to run")
    options = parser.parse_args()
    jax.config.update("jax_enable_x64", True)
    np.seterr(all="ignore")

    counts = collections.Counter[str]()
    for model in options.models:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                outcome, detail = check(model, options, pathlib.Path(scratch))
            except Refused as refusal:
                outcome, detail = "refused", str(refusal)
        counts[outcome] += 1
        if detail:
            print(f"{model}: {outcome}: {' '.join(detail.split())[:300]}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 1 if counts["INVALID"] or counts["DIFFERS"] else 0


if __name__ == "__main__":
    sys.exit(main())
