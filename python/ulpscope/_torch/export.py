"""Exporting a PyTorch module, or what `half()` or `bfloat16()` would make of it."""

import copy
import inspect
import tempfile
from collections.abc import Iterable
from pathlib import Path

import torch
from onnxscript import optimizer

from ulpscope._arrays import Array
from ulpscope._files import File, MappedFile
from ulpscope._inputs import Arrays, Call
from ulpscope._torch.calls import map_call
from ulpscope._torch.casts import restore_originals
from ulpscope._torch.kernels import NARROW_TYPES, require_numbers_to_fit, with_float32_inside
from ulpscope._torch.outputs import name_outputs, output_names

# Here fused attention and RMS norm are one node each, with float32 inside as in PyTorch's kernels.
OPSET_OF_16_BITS = 23


def _to_torch(array: Array, dtype: torch.dtype | None) -> torch.Tensor:
    words = torch.from_numpy(array.copy().view(f"i{array.itemsize}"))
    tensor = words.view(getattr(torch, array.dtype.name))
    return tensor.to(dtype) if dtype is not None and tensor.is_floating_point() else tensor


def _held_tensors(module: torch.nn.Module) -> Iterable[torch.Tensor]:
    for value in (value for part in module.modules() for value in vars(part).values()):
        items = value if isinstance(value, list | tuple) else [value]
        yield from (item for item in items if isinstance(item, torch.Tensor))


def _copy_for_export(module: torch.nn.Module, dtype: torch.dtype | None) -> torch.nn.Module:
    """Weights are shared until they are converted, which gives the copy's own new storage."""
    copies: dict[int, torch.Tensor] = {
        id(weight): torch.nn.Parameter(weight.detach(), requires_grad=False)
        for weight in module.parameters()
    }
    # One that was computed from weights, as by `weight_norm`, refuses to be copied.
    held = (tensor for tensor in _held_tensors(module) if id(tensor) not in copies)
    copies |= {id(tensor): tensor.detach().cpu().clone() for tensor in held}
    own = copy.deepcopy(module, copies).cpu().eval()
    # A Hugging Face model would return its cache, which is no tensor.
    for part in own.modules():
        config = getattr(part, "config", None)
        if config is not None and getattr(config, "use_cache", False):
            config.use_cache = False
    if dtype is not None:
        # A module may keep parts wide in its own version of the method.
        (own.half if dtype == torch.float16 else own.bfloat16)()
    return own


def has_16_bit_weights(module: torch.nn.Module) -> bool:
    return any(weight.dtype in NARROW_TYPES for weight in module.parameters())


def _trace(module: torch.nn.Module, call: Call) -> torch.export.ExportedProgram:
    try:
        inspect.signature(module.forward).bind(*call.args, **call.kwargs)
    except TypeError as error:
        error.add_note(
            "A batch holds only the arguments of `forward`, so leave any labels out. "
            "Several batches are a list of tuples, such as [(x1,), (x2,)]."
        )
        raise
    return torch.export.export(module, call.args, call.kwargs)


def export(
    module: torch.nn.Module, call: Call, arrays: Arrays, type_name: str | None
) -> list[File]:
    """The model's file, and then its external data. `arrays` stand in for those of the call."""
    dtype = None if type_name is None else getattr(torch, type_name)
    own = _copy_for_export(module, dtype)
    # NumPy makes float64 unasked, and the core rounds it to the input's type.
    usual = dtype or next((w.dtype for w in own.parameters() if w.is_floating_point()), None)

    def example(name: str, given: object) -> torch.Tensor:
        is_torch = isinstance(given, torch.Tensor)
        return _to_torch(arrays[name], dtype if is_torch else usual or torch.float32)

    examples = map_call(call, example)
    traced = _trace(own, examples)
    names = output_names(traced)
    is_narrow = dtype is not None or has_16_bit_weights(own)
    if is_narrow:
        require_numbers_to_fit(traced)
        traced = with_float32_inside(traced)
    program = torch.onnx.export(
        traced,
        opset_version=OPSET_OF_16_BITS if is_narrow else None,
        # It takes `x + 1e-8` for `x`, and folds together steps that PyTorch rounds apart.
        optimize=False,
        verbose=False,
    )
    assert program is not None
    if not is_narrow:
        # This much of the optimiser is exact, and leaves a saved fix as lean as a usual export.
        optimizer.fold_constants(program.model, onnx_shape_inference=True)
        optimizer.remove_unused_nodes(program.model)
    name_outputs(program.model, names)
    if dtype is not None:
        wide_inputs = [array.dtype.name in ("float32", "float64") for array in arrays.values()]
        restore_originals(program.model.graph, module, wide_inputs)
    with tempfile.TemporaryDirectory(prefix="ulpscope-") as folder:
        program.save(Path(folder, "model.onnx"), external_data=True)
        return [MappedFile(path, path.name) for path in sorted(Path(folder).iterdir())]
