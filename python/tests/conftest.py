from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper


@pytest.fixture
def root():
    return Path(__file__).parents[2]


def model_of(nodes, inputs, outputs, **weights):
    def declared(shapes):
        return [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items()]

    stored = [numpy_helper.from_array(array, name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "graph", declared(inputs), declared(outputs), stored)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)


@pytest.fixture
def difference():
    """Its outputs are not in the order of their names."""
    nodes = [helper.make_node("Sub", ["x", "y"], ["z"]), helper.make_node("Neg", ["z"], ["a"])]
    shape = ["batch", 2]
    return model_of(nodes, {"x": shape, "y": shape}, {"z": shape, "a": shape})


@pytest.fixture
def length():
    """sqrt(sum((x @ w)²)), whose squares pass float16's range from 256 on."""
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["h"], name="project"),
        helper.make_node("Mul", ["h", "h"], ["s"], name="square"),
        helper.make_node("ReduceSum", ["s"], ["t"], name="total"),
        helper.make_node("Sqrt", ["t"], ["length"], name="root"),
    ]
    return model_of(nodes, {"x": [1, 64]}, {"length": [1, 1]}, w=np.eye(64, dtype=np.float32))


@pytest.fixture
def large():
    """An input of `length`, which is 500 long."""
    x = np.zeros((1, 64), np.float32)
    x[0, :2] = 300, 400
    return x


@pytest.fixture
def product():
    node = helper.make_node("MatMul", ["x", "y"], ["z"])
    return model_of([node], {"x": ["m", "k"], "y": ["k", "n"]}, {"z": ["m", "n"]})
