"""Tries the block list of a fix with ONNX's own float16 converters.

    python tools/check-block-list.py MODEL.onnx INPUTS.npz [MODEL.onnx INPUTS.npz ...]

It needs onnx, onnxruntime, onnxconverter-common and numpy, and a built ulpscope. For each model it
finds a fix for float16, exports its block list, and converts the model without and with that list.
`onnx.reference` is the judge: ONNX Runtime widens float16 on a CPU, and would hide the fault.

The exit status is 1 if ONNX Runtime's converter, given the list, misses the error limit.
"""

import json
import pathlib
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable

import numpy
import onnx
from onnx.reference import ReferenceEvaluator
from onnxconverter_common import float16
from onnxruntime.transformers.onnx_model import OnnxModel

PROGRAM = pathlib.Path(__file__).parent.parent / "dist/cli/main.js"
LIMIT = 0.01

Converter = Callable[[onnx.ModelProto, list[str]], onnx.ModelProto]


def find_block_list(model: str, inputs: str) -> list[str]:
    def ulpscope(command: str, *options: str) -> None:
        call = ["node", str(PROGRAM), command, model, "--inputs", inputs, *options]
        subprocess.run(call, check=True, stdout=subprocess.DEVNULL)

    with tempfile.TemporaryDirectory() as folder:
        plan, names = f"{folder}/plan.json", f"{folder}/names.json"
        ulpscope("tune", "--plan", "float16,compute=float32", "--max-error", str(LIMIT), "-o", plan)
        ulpscope("export", "--plan", plan, "--to", "block-list", "-o", names)
        blocked: list[str] = json.loads(pathlib.Path(names).read_text(encoding="utf-8"))
        return blocked


def load_with_names(path: str) -> onnx.ModelProto:
    model = onnx.load(path)
    for node in model.graph.node:
        node.name = node.name or node.output[0]
    return model


def convert_with_runtime(model: onnx.ModelProto, names: list[str]) -> onnx.ModelProto:
    # The method, unlike the function of the same name, removes the casts between blocked nodes.
    wrapped = OnnxModel(model)
    wrapped.convert_float_to_float16(
        use_symbolic_shape_infer=False, keep_io_types=True, node_block_list=names
    )
    wrapped.topological_sort()
    return wrapped.model


def convert_with_common(model: onnx.ModelProto, names: list[str]) -> onnx.ModelProto:
    return float16.convert_float_to_float16(model, keep_io_types=True, node_block_list=names)


def first_output(model: onnx.ModelProto, inputs: str) -> numpy.ndarray:
    arrays = numpy.load(inputs)
    feeds = {
        value.name: arrays[value.name if value.name in arrays else f"arr_{place}"]
        for place, value in enumerate(model.graph.input)
    }
    return ReferenceEvaluator(model).run(None, feeds)[0].astype(numpy.float64)


def check(path: str, inputs: str) -> bool:
    names = find_block_list(path, inputs)
    expected = first_output(onnx.load(path), inputs)

    def error(convert: Converter, blocked: list[str]) -> float:
        found = first_output(convert(load_with_names(path), blocked), inputs)
        return float(numpy.linalg.norm(found - expected) / numpy.linalg.norm(expected))

    print(f"{path}: {names}")
    fixed = error(convert_with_runtime, names)
    print(f"  onnxruntime           {error(convert_with_runtime, []):.1e} -> {fixed:.1e}")
    try:
        before, after = error(convert_with_common, []), error(convert_with_common, names)
        print(f"  onnxconverter-common  {before:.1e} -> {after:.1e}")
    except onnx.reference.op_run.RuntimeTypeError:
        print("  onnxconverter-common  makes a model that mixes types")
    return fixed <= LIMIT


if __name__ == "__main__":
    paths = sys.argv[1:]
    if not paths or len(paths) % 2:
        sys.exit(__doc__)
    # The overflows are what is being looked for.
    warnings.simplefilter("ignore")
    results = [check(model, inputs) for model, inputs in zip(paths[::2], paths[1::2], strict=True)]
    sys.exit(0 if all(results) else 1)
