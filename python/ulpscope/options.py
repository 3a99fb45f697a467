"""The arguments that the package's functions have in common."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, SupportsFloat, TypeAlias, TypedDict

from ulpscope.results import NodeName

PathLike: TypeAlias = str | os.PathLike[str]


# These stand for types of frameworks that need not be installed.
class OnnxModel(Protocol):
    def SerializeToString(self) -> bytes: ...


class OnnxProgram(Protocol):
    """What `torch.onnx.export` gives."""

    @property
    def model_proto(self) -> OnnxModel: ...


class TorchDtype(Protocol):
    @property
    def is_floating_point(self) -> bool: ...


class ArrayLike(Protocol):
    def __array__(self) -> object: ...


# A path or a file's bytes, an ONNX model, or a `torch.nn.Module` or a JAX function.
Model: TypeAlias = PathLike | bytes | OnnxModel | OnnxProgram | Callable[..., object]
# A file of tensors, one value, the arguments by name, or those in order or batches of them.
Inputs: TypeAlias = PathLike | ArrayLike | float | Mapping[str, object] | Iterable[object]
# A spelling, the JSON form, the path of a .json file, or `torch.float16` or `torch.bfloat16`.
Plan: TypeAlias = PathLike | TorchDtype


class Options(TypedDict, total=False):
    keep: Sequence[NodeName]
    """Nodes, weights or modules that every plan keeps in float32."""
    dimensions: Mapping[str, int]
    """Sizes for the dynamic dimensions that the inputs do not settle."""
    parameters: Mapping[str, SupportsFloat | str]
    """Values for a formula's parameters."""
    generate: Sequence[str]
    """How to make random inputs, such as "uniform:255" or "mask=ones"."""
    seed: int
    threads: int
    """The default is every core that the process may use. It changes no result."""
    progress: bool
    """By default, work of over a second has a bar in a terminal or a notebook."""


class Limits(Options, total=False):
    max_error: float | None
    max_kl: float | None
    min_agreement: float | None
    min_cosine: float | None
    output_kinds: Mapping[str, str]
    """What outputs are, by name, such as `{"logits": "scores"}`."""
    reference: Plan
    """The plan to measure against. The default is "float64"."""
    reference_model: PathLike
    """Another model with the same inputs and outputs, to measure against."""
