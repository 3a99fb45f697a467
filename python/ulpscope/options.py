"""The keyword arguments that the package's functions have in common."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from ulpscope.results import NodeName

# A spelling, the JSON form, the path of a .json file, or `torch.float16` or `torch.bfloat16`.
Plan: TypeAlias = Any


class Options(TypedDict, total=False):
    keep: Sequence[NodeName]
    """Nodes, weights or modules that every plan keeps in float32."""
    dimensions: Mapping[str, int]
    """Sizes for the dynamic dimensions that the inputs do not settle."""
    parameters: Mapping[str, float | str]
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
    reference_model: str | os.PathLike[str]
    """Another model with the same inputs and outputs, to measure against."""
