"""Checks `compute=float32` and the autocast presets against PyTorch itself.

    python tools/check-autocast.py

It needs torch, onnx and numpy, and a built ulpscope. For a transformer and a CNN it compares

- the type of each node under `autocast-*` with the type that PyTorch's GPU autocast gives the same
  operation, which fake CUDA tensors show without a GPU;
- the outputs with those of PyTorch on the CPU, in each format and under its autocast.
"""

import copy
import json
import pathlib
import subprocess
import sys
import tempfile
import warnings

import numpy
import onnx
import torch
from torch import fx, nn
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.nn import functional

PROGRAM = pathlib.Path(__file__).parent.parent / "dist/cli/main.js"
FORMATS = {"float16": torch.float16, "bfloat16": torch.bfloat16}
WIDTH, HEADS, TOKENS = 64, 4, 16


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x):
        normed = self.first_norm(x)
        query, key, value = (
            layer(normed).reshape(1, TOKENS, HEADS, -1).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        shares = torch.softmax(query @ key.transpose(2, 3) * 0.25, dim=-1)
        x = x + self.mix((shares @ value).transpose(1, 2).reshape(1, TOKENS, WIDTH))
        return x + self.down(functional.gelu(self.up(self.second_norm(x))))


class Cnn(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem, self.norm = nn.Conv2d(3, 16, 3, padding=1), nn.BatchNorm2d(16)
        self.inner, self.head = nn.Conv2d(16, 16, 3, padding=1), nn.Linear(16, 10)

    def forward(self, x):
        x = functional.max_pool2d(torch.relu(self.norm(self.stem(x))), 2)
        x = x + torch.sigmoid(self.inner(x))
        pooled = functional.avg_pool2d(x, 2).mean(dim=(2, 3))
        return torch.log_softmax(self.head(pooled), dim=-1)


class Recorder(fx.Interpreter):
    """Keeps the value of every operation."""

    def __init__(self, module):
        super().__init__(module)
        self.values = []

    def run_node(self, node):
        value = super().run_node(node)
        if node.op.startswith("call"):
            self.values.append(value)
        return value


class EveryValue(nn.Module):
    """Returns the value of every operation, so that the export names the node behind each."""

    def __init__(self, traced):
        super().__init__()
        self.traced = traced

    def forward(self, x):
        recorder = Recorder(self.traced)
        recorder.run(x)
        return tuple(recorder.values)


def gpu_autocast_types(traced, x, dtype):
    with FakeTensorMode(allow_non_fake_inputs=True):
        module = copy.copy(traced)
        state = {
            name: torch.empty(value.shape, dtype=value.dtype, device="cuda")
            for name, value in traced.state_dict(prefix="traced.").items()
        }
        # torch.autocast would switch itself off on a machine with no GPU.
        torch.set_autocast_enabled("cuda", True)
        torch.set_autocast_dtype("cuda", dtype)
        argument = torch.empty(x.shape, device="cuda")
        values = torch.func.functional_call(EveryValue(module), state, (argument,))
        torch.set_autocast_enabled("cuda", False)
    return [str(value.dtype).removeprefix("torch.") for value in values]


def compare(folder, model, plan, *options):
    call = ["node", PROGRAM, "compare", model, "--inputs", "x.npy", "--plan", plan, "--json"]
    result = subprocess.run([*call, *options], cwd=folder, capture_output=True, check=True)
    return json.loads(result.stdout)


def export(module, x, path):
    options = {"opset_version": 20, "dynamo": False, "do_constant_folding": False}
    torch.onnx.export(module.eval(), (x,), path, **options)


def count_wrong_types(name, module, x, folder):
    traced = fx.symbolic_trace(module)
    export(EveryValue(traced), x, folder / "every.onnx")
    graph = onnx.load(folder / "every.onnx").graph
    makers = {output: node.name for node in graph.node for output in node.output}
    wrong = 0
    for format_name, dtype in FORMATS.items():
        nodes = compare(folder, "every.onnx", f"autocast-{format_name}")["plans"][0]["nodes"]
        ours = {node["name"]: node["type"] for node in nodes}
        theirs = gpu_autocast_types(traced, x, dtype)
        pairs = zip((makers[output.name] for output in graph.output), theirs, strict=True)
        misses = [(node, ours[node], wanted) for node, wanted in pairs if ours[node] != wanted]
        print(f"{name}, autocast-{format_name}: {len(theirs) - len(misses)} of {len(theirs)} types")
        for miss in misses:
            print("  %s is %s, and PyTorch has %s" % miss)
        wrong += len(misses)
    return wrong


def report_distances(name, module, x, folder):
    export(module, x, folder / "model.onnx")
    for format_name, dtype in FORMATS.items():
        with torch.autocast("cpu", dtype):
            mixed = module(x)
        narrow = copy.deepcopy(module).to(dtype)(x.to(dtype))
        runs = {f"{format_name},compute=float32": narrow, f"autocast-{format_name}": mixed}
        for plan, output in runs.items():
            numpy.save(folder / "y.npy", output.float().numpy())
            result = compare(folder, "model.onnx", plan, "--observed", "y.npy")
            observed = result["observed"]
            print(
                f"{name}, {plan}: error {result['plans'][0]['relative_error']:.1e}, "
                f"PyTorch's {observed['relative_error']:.1e}, between {observed['distances'][0]:.1e}"
            )


def main():
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    cases = {
        "transformer": (nn.Sequential(Block(), Block()), torch.randn(1, TOKENS, WIDTH)),
        "CNN": (Cnn(), torch.randn(4, 3, 16, 16)),
    }
    wrong = 0
    with tempfile.TemporaryDirectory() as path:
        folder = pathlib.Path(path)
        for name, (module, x) in cases.items():
            numpy.save(folder / "x.npy", x.numpy())
            wrong += count_wrong_types(name, module.eval(), x, folder)
            report_distances(name, module, x, folder)
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
