"""What PyTorch's 16-bit kernels do, where its ONNX exporter would write something else."""

import functools
import math
import sys
from collections.abc import Callable, Iterator
from typing import cast

import ml_dtypes
import numpy as np
import torch

from ulpscope._records import FailsInPyTorch

NARROW_TYPES = {torch.float16: np.float16, torch.bfloat16: ml_dtypes.bfloat16}

# A Python number stays in float32 there, but the exporter would round it to the tensor's type.
SCALING = ("mul", "div")
# Each is one kernel with float32 inside, which the exporter would split into rounded steps.
COMPOUND = (
    *("addbmm", "addcdiv", "addcmul", "baddbmm", "expm1", "lerp", "linalg_vector_norm", "log1p"),
    *("std", "var"),
)
# The exporter's formulas for these overflow even in float32. PyTorch's own do not, and upcast.
STABLE_IN_PYTORCH = (
    "binary_cross_entropy_with_logits",
    "log_sigmoid",
    "log_sigmoid_forward",
    "logaddexp",
)


def _is_narrow(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype in NARROW_TYPES


def _loses_digits(value: object, dtype: torch.dtype) -> bool:
    # A tensor made here would be traced too.
    with np.errstate(all="ignore"):
        return isinstance(value, int | float) and float(NARROW_TYPES[dtype](float(value))) != value


def _in_float32(
    operator: Callable[..., torch.Tensor], is_compound: bool, *args: object, **kwargs: object
) -> object:
    tensors = [each for each in args if isinstance(each, torch.Tensor)]
    if not all(map(_is_narrow, tensors)) or len({each.dtype for each in tensors}) != 1:
        return NotImplemented
    dtype = tensors[0].dtype
    if not (is_compound or any(_loses_digits(each, dtype) for each in args)):
        return NotImplemented
    wide = [each.float() if isinstance(each, torch.Tensor) else each for each in args]
    return operator(*wide, **kwargs).to(dtype)


def _mse_loss(x: torch.Tensor, target: torch.Tensor, reduction: int = 1) -> torch.Tensor:
    """PyTorch stores the squares in their own type, where the exporter would widen them."""
    squares = (x - target).square()
    return (squares, squares.mean(), squares.sum())[reduction]


def _overloads(name: str) -> Iterator[Callable[..., torch.Tensor]]:
    packet = getattr(torch.ops.aten, name)
    return (getattr(packet, each) for each in packet.overloads() if "out" not in each)


def with_float32_inside(program: torch.export.ExportedProgram) -> torch.export.ExportedProgram:
    """Those kernels become a cast to float32, their steps, and one rounding."""
    table: dict[object, Callable[..., object]] = {
        operator: functools.partial(_in_float32, operator, name in COMPOUND)
        for name in (*SCALING, *COMPOUND)
        for operator in _overloads(name)
    }
    table[torch.ops.aten.mse_loss.default] = _mse_loss
    own = torch.export.default_decompositions()
    stable = (operator for name in STABLE_IN_PYTORCH for operator in _overloads(name))
    return program.run_decompositions(table | {each: own[each] for each in stable if each in own})


def _example_of(node: torch.fx.Node) -> object:
    value = node.meta["val"]
    return torch.zeros(value.shape, dtype=value.dtype) if isinstance(value, torch.Tensor) else value


def _overflows(value: object, dtype: torch.dtype) -> bool:
    # The largest integer is the open end of a slice.
    is_number = isinstance(value, int | float) and value != sys.maxsize
    return is_number and torch.finfo(dtype).max < abs(cast(float, value)) < math.inf


def require_numbers_to_fit(program: torch.export.ExportedProgram) -> None:
    """`masked_fill(mask, -1e9)` raises in float16, but only on real tensors, and not in a trace."""
    graphs = [each.graph for each in program.graph_module.modules() if hasattr(each, "graph")]
    for node in (node for graph in graphs for node in graph.nodes if node.op == "call_function"):
        result = node.meta.get("val")
        arguments = (*node.args, *node.kwargs.values())
        if not _is_narrow(result) or not any(_overflows(each, result.dtype) for each in arguments):
            continue
        args, kwargs = torch.fx.node.map_arg((node.args, node.kwargs), _example_of)
        try:
            node.target(*args, **kwargs)
        except RuntimeError as error:
            if "without overflow" not in str(error):
                continue
            place = "\n".join((node.stack_trace or "").rstrip().splitlines()[-2:])
            raise FailsInPyTorch(f"in {result.dtype}, PyTorch raises: {error}\n{place}") from None
