"""Exporting a PyTorch module, or what `half()` or `bfloat16()` would make of it."""

import copy
import inspect
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias, cast

import torch

from ulpscope._arrays import Array, is_array, to_numpy
from ulpscope._files import File, MappedFile
from ulpscope._inputs import Arrays, Call

# Here fused attention and RMS norm are one node each, with float32 inside as in PyTorch's kernels.
OPSET_OF_16_BITS = 23

# From an array's name and the array, what is to take its place.
Change: TypeAlias = Callable[[str, object], object]


def _map_arrays(value: object, name: str, change: Change) -> object:
    """Each array in nested arguments gets the name that PyTorch's exporter gives it."""
    if is_array(value):
        return change(name, value)
    if isinstance(value, Mapping):
        return {key: _map_arrays(item, f"{name}_{key}", change) for key, item in value.items()}
    if not isinstance(value, tuple | list):
        return value
    items = [_map_arrays(item, f"{name}_{place}", change) for place, item in enumerate(value)]
    return value._make(items) if hasattr(value, "_make") else type(value)(items)


def _map_call(call: Call, change: Change) -> Call:
    """The names of positional arrays are those that the core matches by place."""
    places = iter(range(2**31))
    args = _map_arrays(call.args, "", lambda _, array: change(f"arr_{next(places)}", array))
    kwargs = {key: _map_arrays(item, key, change) for key, item in call.kwargs.items()}
    return Call(cast(tuple[object, ...], args), kwargs)


def split(call: Call) -> tuple[Arrays, Call]:
    """The call's arrays, and the call with their names in their places."""
    arrays: Arrays = {}

    def take(name: str, array: object) -> str:
        arrays[name] = to_numpy(array).copy()
        return name

    return arrays, _map_call(call, take)


def _to_torch(array: Array, dtype: torch.dtype | None) -> torch.Tensor:
    words = torch.from_numpy(array.copy().view(f"i{array.itemsize}"))
    tensor = words.view(getattr(torch, array.dtype.name))
    return tensor.to(dtype) if dtype is not None and tensor.is_floating_point() else tensor


def _held_tensors(module: torch.nn.Module) -> Iterable[torch.Tensor]:
    for part in module.modules():
        yield from (value for value in vars(part).values() if isinstance(value, torch.Tensor))


def _copy_for_export(module: torch.nn.Module, dtype: torch.dtype | None) -> torch.nn.Module:
    """Weights are shared until they are converted, which gives the copy's own new storage."""
    copies: dict[int, torch.Tensor] = {
        id(weight): torch.nn.Parameter(weight.detach(), requires_grad=False)
        for weight in module.parameters()
    }
    # One that was computed from weights, as by `weight_norm`, refuses to be copied.
    copies |= {id(tensor): tensor.detach().cpu().clone() for tensor in _held_tensors(module)}
    own = copy.deepcopy(module, copies).to(device="cpu", dtype=dtype).eval()
    # A Hugging Face model would return its cache, which is no tensor.
    config = getattr(own, "config", None)
    if config is not None and getattr(config, "use_cache", False):
        config.use_cache = False
    return own


def has_16_bit_weights(module: torch.nn.Module) -> bool:
    return any(weight.dtype in (torch.float16, torch.bfloat16) for weight in module.parameters())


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

    examples = _map_call(call, example)
    # A wrong call is better told by Python than by three attempts of the exporter.
    inspect.signature(own.forward).bind(*examples.args, **examples.kwargs)
    program = torch.onnx.export(
        own,
        examples.args,
        kwargs=examples.kwargs,
        opset_version=OPSET_OF_16_BITS if dtype or has_16_bit_weights(own) else None,
        dynamo=True,
        verbose=False,
    )
    with tempfile.TemporaryDirectory(prefix="ulpscope-") as folder:
        program.save(Path(folder, "model.onnx"), external_data=True)
        return [MappedFile(path, path.name) for path in sorted(Path(folder).iterdir())]
