"""The roundings that `half()` makes before a run, as nodes of the export that a cause can name."""

from collections.abc import Mapping

import onnx_ir as ir
import torch


def _round_in_graph(graph: ir.Graph, value: ir.Value) -> None:
    """The value becomes float32, and its readers get it through a cast."""
    name = f"{value.name}.{'half' if value.dtype == ir.DataType.FLOAT16 else 'bfloat16'}()"
    cast = ir.node("Cast", [value], {"to": int(value.dtype)}, name=name)
    (rounded,) = cast.outputs
    rounded.name, rounded.type, rounded.shape = name, ir.TensorType(value.dtype), value.shape
    for reader, place in list(value.uses()):
        if reader is not cast:
            reader.replace_input_with(place, rounded)
    value.type = ir.TensorType(ir.DataType.FLOAT)
    graph.insert_before(graph[0], cast)


def restore_originals(graph: ir.Graph, module: torch.nn.Module, wide_inputs: list[bool]) -> None:
    """The export of a converted copy gets the module's float32 weights and inputs back."""
    originals: Mapping[str, torch.Tensor] = {
        **dict(module.named_parameters(remove_duplicate=False)),
        **dict(module.named_buffers(remove_duplicate=False)),
    }
    for name, weight in graph.initializers.items():
        original = originals.get(name)
        if original is not None and original.dtype == torch.float32 and _can_round(weight):
            _round_in_graph(graph, weight)
            weight.const_value = ir.tensor(original.numpy(force=True), name=name)
    for value, is_wide in zip(graph.inputs, wide_inputs, strict=True):
        if is_wide and _can_round(value):
            _round_in_graph(graph, value)


def _can_round(value: ir.Value) -> bool:
    is_narrow = value.dtype in (ir.DataType.FLOAT16, ir.DataType.BFLOAT16)
    return is_narrow and bool(value.uses())
