"""Checks `compute=float32` and the autocast presets against PyTorch itself.

    python tools/check-autocast.py

It needs torch, onnx, onnxscript and numpy, and a built ulpscope. For a transformer, a CNN and a
module of assorted operations it compares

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
from typing import Any

import numpy
import onnx
import torch
from torch import Tensor, fx, nn
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.nn import functional

PROGRAM = pathlib.Path(__file__).parent.parent / "dist/cli/main.js"
FORMATS = {"float16": torch.float16, "bfloat16": torch.bfloat16}
WIDTH, HEADS, TOKENS = 64, 4, 16
UPSAMPLINGS = ["nearest", "bilinear"]
ELEMENTWISE = [
    *(torch.exp, torch.log, torch.log2, torch.log1p, torch.reciprocal, torch.rsqrt, torch.sqrt),
    *(torch.sin, torch.cos, torch.tanh, torch.erf, torch.abs, torch.neg, torch.square),
    *(functional.silu, functional.leaky_relu, functional.hardswish, functional.hardsigmoid),
]


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        normed = self.first_norm(x)
        query, key, value = (
            layer(normed).reshape(1, TOKENS, HEADS, -1).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        shares = torch.softmax(query @ key.transpose(2, 3) * 0.25, dim=-1)
        x = x + self.mix((shares @ value).transpose(1, 2).reshape(1, TOKENS, WIDTH))
        return x + self.down(functional.gelu(self.up(self.second_norm(x))))


class Cnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem, self.norm = nn.Conv2d(3, 16, 3, padding=1), nn.BatchNorm2d(16)
        self.inner, self.head = nn.Conv2d(16, 16, 3, padding=1), nn.Linear(16, 10)

    def forward(self, x: Tensor) -> Tensor:
        x = functional.max_pool2d(torch.relu(self.norm(self.stem(x))), 2)
        x = x + torch.sigmoid(self.inner(x))
        pooled = functional.avg_pool2d(x, 2).mean(dim=(2, 3))
        return torch.log_softmax(self.head(pooled), dim=-1)


class Assorted(nn.Module):
    """Each operation that ulpscope reads and the others lack, on the narrow result of a product."""

    def __init__(self) -> None:
        super().__init__()
        self.stem, self.spread = nn.Conv2d(3, 4, 1), nn.ConvTranspose2d(4, 4, 2)
        self.groups, self.instance = nn.GroupNorm(2, 4), nn.InstanceNorm2d(4, affine=True)
        self.rms = nn.RMSNorm(8)

    def forward(self, x: Tensor) -> list[Tensor]:
        h = self.stem(x)
        norms = [self.groups(h), self.instance(h), self.rms(h)]
        resized = [functional.interpolate(h, scale_factor=2.0, mode=mode) for mode in UPSAMPLINGS]
        products = [self.spread(x[:, :1] + h), functional.scaled_dot_product_attention(h, h, h)]
        folds = [h.sum(1), h.cumsum(1), h.amax(1), h / h.sum()]
        others = [h**2, h.clamp(-1, 1), h.masked_fill(h > 0, 1.0), torch.cat([h, x], 1)]
        return norms + resized + products + folds + others + [each(h) for each in ELEMENTWISE]


class Recorder(fx.Interpreter):
    """Keeps the value of every operation."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__(module)
        self.values: list[Tensor] = []

    def run_node(self, node: fx.Node) -> Tensor:
        value = super().run_node(node)
        if node.op.startswith("call"):
            self.values.append(value)
        return value


class EveryValue(nn.Module):
    """Returns the value of every operation, so that the export names the node behind each."""

    def __init__(self, traced: fx.GraphModule) -> None:
        super().__init__()
        self.traced = traced

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        recorder = Recorder(self.traced)
        recorder.run(x)
        return tuple(recorder.values)


def gpu_autocast_types(module: nn.Module, x: Tensor, dtype: torch.dtype) -> list[str]:
    with FakeTensorMode(allow_non_fake_inputs=True):
        state = {
            name: torch.empty(value.shape, dtype=value.dtype, device="cuda")
            for name, value in module.state_dict().items()
        }
        # torch.autocast would switch itself off on a machine with no GPU.
        torch.set_autocast_enabled("cuda", True)
        torch.set_autocast_dtype("cuda", dtype)
        argument = torch.empty(x.shape, device="cuda")
        values = torch.func.functional_call(module, state, (argument,))
        torch.set_autocast_enabled("cuda", False)
    return [str(value.dtype).removeprefix("torch.") for value in values]


def compare(folder: pathlib.Path, model: str, plan: str, *options: str) -> Any:
    call = ["node", str(PROGRAM), "compare", model, "--inputs", "x.npy", "--plan", plan, "--json"]
    result = subprocess.run([*call, *options], cwd=folder, capture_output=True, check=False)
    answer = json.loads(result.stdout)
    if "plans" not in answer:
        sys.exit(answer["diagnostics"][0]["message"])
    return answer


def export(module: nn.Module, x: Tensor, path: pathlib.Path) -> None:
    torch.onnx.export(module.eval(), (x,), path, opset_version=23, verbose=False)


def count_wrong_types(name: str, module: nn.Module, x: Tensor, folder: pathlib.Path) -> int:
    """The module returns each value whose type is checked."""
    export(module, x, folder / "every.onnx")
    graph = onnx.load(folder / "every.onnx").graph
    makers = {output: node.name for node in graph.node for output in node.output}
    wrong = 0
    for format_name, dtype in FORMATS.items():
        nodes = compare(folder, "every.onnx", f"autocast-{format_name}")["plans"][0]["nodes"]
        ours = {node["name"]: node["type"] for node in nodes}
        theirs = gpu_autocast_types(module, x, dtype)
        pairs = zip((makers[output.name] for output in graph.output), theirs, strict=True)
        misses = [(node, ours[node], wanted) for node, wanted in pairs if ours[node] != wanted]
        print(f"{name}, autocast-{format_name}: {len(theirs) - len(misses)} of {len(theirs)} types")
        for node, found, wanted in misses:
            print(f"  {node} is {found}, and PyTorch has {wanted}")
        wrong += len(misses)
    return wrong


def report_distances(name: str, module: nn.Module, x: Tensor, folder: pathlib.Path) -> None:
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
                f"PyTorch's {observed['relative_error']:.1e}, "
                f"between {observed['distances'][0]:.1e}"
            )


def main() -> None:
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
            every_value = EveryValue(fx.symbolic_trace(module.eval()))
            wrong += count_wrong_types(name, every_value, x, folder)
            report_distances(name, module, x, folder)
        x = torch.randn(2, 3, 8, 8)
        numpy.save(folder / "x.npy", x.numpy())
        wrong += count_wrong_types("assorted", Assorted(), x, folder)
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
