"""An export's outputs under the module's own names, and not those of its last operators."""

from collections.abc import Mapping

import onnx_ir as ir
import torch
from onnx_ir.passes.common import NameFixPass

from ulpscope._torch.calls import map_arrays


def output_names(program: torch.export.ExportedProgram) -> list[str]:
    """By the keys of what the module returns, or else "output", "output_0" and so on."""
    results = program.graph_signature.user_outputs
    leaves = [None if each is None else torch.empty(0) for each in results]
    returned = program.call_spec.out_spec.unflatten(leaves)
    names: list[str] = []
    for key, item in returned.items() if isinstance(returned, Mapping) else [("output", returned)]:
        map_arrays(item, str(key), lambda name, _: names.append(name))
    return names


def name_outputs(model: ir.Model, names: list[str]) -> None:
    graph = model.graph
    for place, (value, name) in enumerate(zip(list(graph.outputs), names, strict=True)):
        # An input, a weight or an earlier output keeps the name that it has.
        if value.producer() is None or value in graph.outputs[:place]:
            same = ir.Value(type=value.type, shape=value.shape)
            graph.append(ir.node("Identity", [value], outputs=[same]))
            graph.outputs[place] = same
        graph.outputs[place].name = name
    # A name may be that of a value inside too.
    NameFixPass()(model)
