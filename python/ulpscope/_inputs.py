"""What a model is given, as arguments for its exporter and as a file for the core."""

import functools
import itertools
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ulpscope._arrays import Array, is_array, to_core, to_numpy
from ulpscope._files import File, MappedFile
from ulpscope._native import core
from ulpscope.results import DeclaredInput

Arrays: TypeAlias = dict[str, Array]


@dataclass(frozen=True)
class Call:
    """The arguments of one run."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _call_of(batch: Any) -> Call:
    if isinstance(batch, Mapping):
        return Call((), dict(batch))
    return Call(tuple(batch) if isinstance(batch, tuple | list) else (batch,), {})


def _is_batches(inputs: object) -> bool:
    if isinstance(inputs, list):
        return bool(inputs) and all(isinstance(each, tuple | Mapping) for each in inputs)
    is_one_call = isinstance(inputs, tuple | Mapping) or is_array(inputs)
    return isinstance(inputs, Iterable) and not is_one_call


def calls_in(inputs: Any) -> Iterable[Call]:
    return map(_call_of, inputs) if _is_batches(inputs) else [_call_of(inputs)]


def peek(calls: Iterable[Call]) -> tuple[Call, Iterable[Call]]:
    """The first call, and all of them."""
    rest = iter(calls)
    first = next(rest, None)
    if first is None:
        raise ValueError("there is no batch in the inputs: an iterator can be read only once")
    return first, itertools.chain([first], rest)


def in_order(values: Iterable[Any]) -> Arrays:
    """Under the names that the core matches by place."""
    return {f"arr_{place}": to_numpy(value) for place, value in enumerate(values)}


def arrays_of(call: Call) -> Arrays:
    return in_order(call.args) | {name: to_numpy(value) for name, value in call.kwargs.items()}


def _shapes(batch: Arrays, first_axis: int = 0) -> dict[str, tuple[int, ...]]:
    return {name: array.shape[first_axis:] for name, array in batch.items()}


def of_one_shape(loaded: Iterable[Arrays]) -> Sequence[Arrays]:
    """A loader's last batch is often smaller. All are then cut into parts of a common size."""
    # It may also fill the same buffer again.
    batches = [{name: array.copy() for name, array in batch.items()} for batch in loaded]
    first = batches[0]
    if all(_shapes(batch) == _shapes(first) for batch in batches):
        return batches
    sizes = []
    for place, batch in enumerate(batches):
        rows = {array.shape[0] if array.ndim else 0 for array in batch.values()}
        if _shapes(batch, 1) != _shapes(first, 1) or len(rows) != 1 or 0 in rows:
            raise ValueError(
                f"batches may differ only in their size, but batch {place} has {_shapes(batch)} "
                f"and the first has {_shapes(first)}: pad them to one length"
            )
        sizes.append(rows.pop())
    step = math.gcd(*sizes)
    return [
        {name: array[start : start + step] for name, array in batch.items()}
        for batch, size in zip(batches, sizes, strict=True)
        for start in range(0, size, step)
    ]


class ArrayFile(File):
    """As a file, arrays are matched and rounded to their inputs as the manual says."""

    def __init__(self, arrays: Arrays) -> None:
        self.name = "inputs.safetensors"
        self._tensors = {key: to_core(array) for key, array in arrays.items()}

    @functools.cached_property
    def content(self) -> bytes:  # type: ignore[override]
        tensors = [{"name": key, "tensor": tensor} for key, tensor in self._tensors.items()]
        return bytes(core.write_tensors(tensors, "safetensors"))

    def as_inputs(self, declared: Sequence[DeclaredInput]) -> list[dict[str, Any]]:
        """Arrays that are just what the model declares need not go through the file."""
        given = self._tensors
        found = [given.get(str(own.name), given.get(f"arr_{i}")) for i, own in enumerate(declared)]
        fits = len(given) == len(declared) and all(
            tensor is not None
            and tensor.type == own.type
            and len(tensor.shape) >= len(own.axes or [])
            for tensor, own in zip(found, declared, strict=True)
        )
        return [{"tensor": tensor} for tensor in found] if fits else super().as_inputs(declared)


def file_of(batches: Sequence[Arrays]) -> list[File]:
    arrays = batches[0]
    if len(batches) > 1:
        arrays = {key: np.stack([batch[key] for batch in batches]) for key in arrays}
    return [ArrayFile(arrays)] if arrays else []


def files_of(inputs: Any) -> list[File]:
    """For a model that is a graph already."""
    if inputs is None:
        return []
    if is_path(inputs):
        return [MappedFile(inputs)]
    first, calls = peek(calls_in(inputs))
    return file_of(
        of_one_shape(map(arrays_of, calls)) if _is_batches(inputs) else [arrays_of(first)]
    )
