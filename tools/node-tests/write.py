"""Writes the node tests of the installed `onnx` package into a folder, for `run.js`.

    python tools/node-tests/write.py FOLDER

Each test gets a folder with its model, its inputs as ONNX tensors, and its outputs as float64 or
int64. NumPy decodes those, so that they do not pass through the reader under test. `tests.json`
describes them all, and says why any is left out of the count.
"""

import json
import pathlib
import sys
import warnings
from collections.abc import Iterator
from typing import TypeAlias

import ml_dtypes
import numpy
import numpy.typing
import onnx
from onnx import numpy_helper
from onnx.backend.test.case.node import collect_testcases
from onnx.reference import ReferenceEvaluator

RANDOM = {
    *("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"),
    *("Bernoulli", "Multinomial"),
}
SHIPPED = pathlib.Path(onnx.__file__).parent / "backend/test/data/node"

Array: TypeAlias = numpy.typing.NDArray[numpy.generic]
# A name, a model, its inputs and outputs, and the tolerances.
Test = tuple[str, onnx.ModelProto, list[onnx.TensorProto], list[onnx.TensorProto], dict[str, float]]


def shipped_tests() -> Iterator[Test]:
    for folder in sorted(SHIPPED.iterdir()):
        model = onnx.load(folder / "model.onnx")
        tensors = {
            side: [
                onnx.load_tensor(folder / f"test_data_set_0/{side}_{place}.pb")
                for place in range(len(values) if has_only_tensors(model) else 0)
            ]
            for side, values in [("input", model.graph.input), ("output", model.graph.output)]
        }
        stated = folder / "data.json"
        tolerances = json.loads(stated.read_text()) if stated.exists() else {}
        yield folder.name, model, tensors["input"], tensors["output"], tolerances


def generated_tests() -> Iterator[Test]:
    """Releases after 1.21 hold only the programs that make the tests."""
    with warnings.catch_warnings(action="ignore"):
        cases = collect_testcases(None)
    for case in sorted(cases, key=lambda case: case.name):
        inputs, outputs = (
            [as_tensor(value) for value in side if has_only_tensors(case.model)]
            for side in case.data_sets[0]
        )
        yield case.name, case.model, inputs, outputs, {"rtol": case.rtol, "atol": case.atol}


def as_tensor(value: onnx.TensorProto | Array) -> onnx.TensorProto:
    is_tensor = isinstance(value, onnx.TensorProto)
    return value if is_tensor else numpy_helper.from_array(numpy.asarray(value))


def has_only_tensors(model: onnx.ModelProto) -> bool:
    return all(
        value.type.HasField("tensor_type")
        and value.type.tensor_type.elem_type != onnx.TensorProto.STRING
        for value in [*model.graph.input, *model.graph.output]
    )


def is_integer(dtype: numpy.dtype[numpy.generic]) -> bool:
    return "int" in dtype.name


def is_training(node: onnx.NodeProto, inputs: dict[str, Array]) -> bool:
    if node.op_type == "Dropout":
        return len(node.input) == 3 and bool(inputs.get(node.input[2]))
    return node.domain == "ai.onnx.preview.training" or any(
        attribute.name == "training_mode" and attribute.i for attribute in node.attribute
    )


def is_undefined_cast(node: onnx.NodeProto, inputs: dict[str, Array], result: Array) -> bool:
    """ONNX does not say what a float becomes that is outside an integer's range."""
    if node.op_type not in ("Cast", "CastLike") or node.input[0] not in inputs:
        return False
    operand = inputs[node.input[0]]
    if "float" not in operand.dtype.name or not is_integer(result.dtype):
        return False
    limits = ml_dtypes.iinfo(result.dtype)
    whole = numpy.trunc(operand.astype(numpy.float64))
    return not numpy.all((whole >= limits.min) & (whole <= limits.max))


def exclusion(model: onnx.ModelProto, inputs: dict[str, Array], outputs: list[Array]) -> str | None:
    nodes = model.graph.node
    if any(node.domain == "ai.onnx.ml" for node in nodes):
        return "ai.onnx.ml"
    if not has_only_tensors(model):
        return "strings, sequences or optionals"
    if any(is_training(node, inputs) for node in nodes):
        return "training"
    if any(node.op_type in RANDOM for node in nodes):
        return "random draws"
    if len(nodes) == 1 and is_undefined_cast(nodes[0], inputs, outputs[0]):
        return "undefined casts"
    return None


def fails_in_onnx(
    model: onnx.ModelProto, inputs: dict[str, Array], outputs: list[Array], rtol: float
) -> bool:
    """With no absolute tolerance, a test may ask of a formula what only its operator can give."""
    results = ReferenceEvaluator(model).run(None, inputs)
    return not all(
        numpy.allclose(result, output, rtol=rtol, atol=0, equal_nan=True)
        for result, output in zip(results, outputs, strict=True)
    )


def absolute_tolerance(model: onnx.ModelProto, outputs: list[Array], stated: float) -> float:
    """The expected values of a Fourier transform hold float32's noise where the true ones are 0."""
    if model.graph.node[0].op_type not in ("DFT", "STFT"):
        return stated
    return max(stated, 2**-24 * float(numpy.abs(outputs[0]).max()))


def write_test(root: pathlib.Path, test: Test) -> dict[str, object]:
    name, model, tensors, results, tolerances = test
    names = [value.name for value in model.graph.input]
    inputs = dict(zip(names, map(numpy_helper.to_array, tensors), strict=False))
    outputs = [numpy_helper.to_array(result) for result in results]
    if reason := exclusion(model, inputs, outputs):
        return {"name": name, "exclusion": reason}
    rtol, atol = tolerances.get("rtol", 1e-3), tolerances.get("atol", 1e-7)
    if atol == 0 and fails_in_onnx(model, inputs, outputs, rtol):
        return {"name": name, "exclusion": "answers that ONNX's own evaluator misses"}
    folder = root / name
    folder.mkdir()
    onnx.save(model, folder / "model.onnx")
    for place, tensor in enumerate(inputs.values()):
        # Without its name, so that equal tensors are equal files.
        onnx.save_tensor(numpy_helper.from_array(tensor), folder / f"input_{place}.pb")
    for place, output in enumerate(outputs):
        wide = "<f8" if "float" in output.dtype.name else "<i8"
        (folder / f"output_{place}.bin").write_bytes(output.astype(wide).tobytes())
    return {
        "name": name,
        "inputs": names,
        "outputs": [{"type": output.dtype.name, "shape": output.shape} for output in outputs],
        "rtol": rtol,
        "atol": absolute_tolerance(model, outputs, atol),
    }


def main() -> None:
    root = pathlib.Path(sys.argv[1])
    root.mkdir(parents=True)
    tests = shipped_tests() if SHIPPED.exists() else generated_tests()
    (root / "tests.json").write_text(json.dumps([write_test(root, test) for test in tests]))


if __name__ == "__main__":
    main()
