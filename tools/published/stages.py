"""Cuts a model at the nodes that magnify a last bit, so that each stage can be judged alone."""

import onnx
from onnx import helper

from .subject import Arrays

# A quantiser's tie may flip, a running sum becomes a phase of thousands of radians, which a Resize
# spreads over the samples, and the angle of an empty bin of a spectrum is noise.
SENSITIVE = {"DynamicQuantizeLinear", "CumSum", "Resize", "STFT"}


def expose_seams(model: onnx.ModelProto) -> list[str]:
    """Makes outputs of the tensors before and after those nodes, and gives their names."""
    nodes = [node for node in model.graph.node if node.op_type in SENSITIVE]
    seams = sorted({name for node in nodes for name in (node.input[0], node.output[0])})
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in seams)
    return seams


def cut(model: onnx.ModelProto, seams: Arrays) -> Arrays:
    """Makes the readers of each seam take a new input in its place, and gives those inputs."""
    for node in model.graph.node:
        node.input[:] = [f"given:{name}" if name in seams else name for name in node.input]
    inputs = {f"given:{name}": value for name, value in seams.items()}
    for name, value in inputs.items():
        element = helper.np_dtype_to_tensor_dtype(value.dtype)
        model.graph.input.append(helper.make_tensor_value_info(name, element, value.shape))
    return inputs
