"""What a model is given, as arguments for its exporter and as a file for the core."""

import functools
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import TypeAlias, TypeGuard

import numpy as np

from ulpscope._arrays import Array, is_array, to_core, to_numpy
from ulpscope._files import File, MappedFile
from ulpscope._native import core
from ulpscope.options import PathLike
from ulpscope.results import DeclaredInput

Arrays: TypeAlias = dict[str, Array]


@dataclass(frozen=True)
class Call:
    """The arguments of one run."""

    args: tuple[object, ...]
    kwargs: dict[str, object]


def is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def _call_of(batch: object) -> Call:
    if isinstance(batch, Mapping):
        return Call((), dict(batch))
    return Call(tuple(batch) if isinstance(batch, tuple | list) else (batch,), {})


def _is_batches(inputs: object) -> TypeGuard[Iterable[object]]:
    if isinstance(inputs, list):
        return all(isinstance(each, tuple | Mapping) for each in inputs)
    is_one_call = isinstance(inputs, tuple | Mapping) or is_array(inputs)
    return isinstance(inputs, Iterable) and not is_one_call


def calls_in(inputs: object) -> Iterable[Call]:
    return map(_call_of, inputs) if _is_batches(inputs) else [_call_of(inputs)]


def peek(calls: Iterable[Call]) -> tuple[Call, Iterable[Call]]:
    """The first call, and all of them."""
    rest = iter(calls)
    first = next(rest, None)
    if first is None:
        raise ValueError(
            "there is no batch in the inputs: they are empty, or an iterator was used up"
        )
    return first, itertools.chain([first], rest)


def in_order(values: Iterable[object]) -> Arrays:
    """Under the names that the core matches by place."""
    return {f"arr_{place}": to_numpy(value) for place, value in enumerate(values)}


def arrays_of(call: Call) -> Arrays:
    return in_order(call.args) | {name: to_numpy(value) for name, value in call.kwargs.items()}


def _shapes(batch: Arrays, first_axis: int = 0) -> dict[str, tuple[int, ...]]:
    return {name: array.shape[first_axis:] for name, array in batch.items()}


def _is_loaders_batch_axis(source: object, sizes: Sequence[int]) -> bool:
    """A `collate_fn` may put another axis first, so the sizes must be those that it was to give."""
    sampler = getattr(source, "sampler", None)
    has_every_sample = not isinstance(sampler, Sized) or len(sampler) == sum(sizes)
    return has_every_sample and set(sizes[:-1]) == {getattr(source, "batch_size", None)}


def has_batch_axis(declared: Sequence[DeclaredInput]) -> bool:
    names = [each.axes[0].dimension if each.axes else None for each in declared]
    return bool(names) and all(name and "batch" in name.lower() for name in names)


def _filled_up(batches: Sequence[Arrays], sizes: Sequence[int]) -> list[Arrays]:
    """To cut the others down would hide what a sum over the batch does at its real size."""
    most = max(sizes)
    full = batches[sizes.index(most)]

    def filled(batch: Arrays, missing: int) -> Arrays:
        return {name: np.concatenate([batch[name], full[name][:missing]]) for name in batch}

    pairs = zip(batches, sizes, strict=True)
    return [filled(batch, most - size) if size < most else batch for batch, size in pairs]


def of_one_shape(
    loaded: Iterable[Arrays], source: object, counts_samples: bool = False
) -> list[Arrays]:
    """A loader's last batch is often smaller, and takes the first samples again.

    `counts_samples` says that the first axis is known to, whatever the source.
    """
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
    # Shapes cannot tell: the last chunk of a text, with time as its first axis, looks the same.
    if not (counts_samples or _is_loaders_batch_axis(source, sizes)):
        place = next(place for place, size in enumerate(sizes) if size != sizes[0])
        raise ValueError(
            f"batch {place} has {_shapes(batches[place])} and the first has {_shapes(first)}, and "
            "that axis may count the steps of a sequence, which must not be joined: pad "
            "sequences to one length, give batches of one size, or pass their DataLoader itself"
        )
    return _filled_up(batches, sizes)


class ArrayFile(File):
    """The core takes the arrays as they are. Only the playground, and weights, need a file."""

    def __init__(self, arrays: Arrays, argument: str) -> None:
        self.name = f"{argument}.safetensors"
        self._argument = argument
        self._tensors = [{"name": key, "tensor": to_core(array)} for key, array in arrays.items()]

    @functools.cached_property
    def content(self) -> bytes:  # type: ignore[override]
        return bytes(core.write_tensors(self._tensors, "safetensors"))

    def as_input(self) -> dict[str, object]:
        return {"path": self._argument, "tensors": self._tensors}


def file_of(batches: Sequence[Arrays], argument: str = "inputs") -> list[File]:
    arrays = batches[0]
    if len(batches) > 1:
        arrays = {key: np.stack([batch[key] for batch in batches]) for key in arrays}
    return [ArrayFile(arrays, argument)] if arrays else []


def files_of(given: object, counts_samples: bool, argument: str = "inputs") -> list[File]:
    """For a model that is a graph already. Messages speak of arrays by the `argument`."""
    if given is None:
        return []
    if is_path(given):
        return [MappedFile(given)]
    first, calls = peek(calls_in(given))
    if not _is_batches(given):
        return file_of([arrays_of(first)], argument)
    return file_of(of_one_shape(map(arrays_of, calls), given, counts_samples), argument)
