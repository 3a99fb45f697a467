"""Between the arrays of any framework and the core's tensors."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeGuard, cast

import ml_dtypes
import numpy as np

from ulpscope._native import core

if TYPE_CHECKING:
    import torch

Array: TypeAlias = np.ndarray


class CoreTensor(Protocol):
    type: str
    shape: Sequence[int]
    word_size: int

    def words(self) -> bytearray: ...
    def widened(self) -> "CoreTensor": ...


def _dtype_named(name: str) -> np.dtype | None:
    if hasattr(ml_dtypes, name):
        return np.dtype(cast(type, getattr(ml_dtypes, name)))
    # NumPy's float128 is x86's format of 80 bits.
    is_numpys = name in np.sctypeDict and name not in ("float96", "float128")
    return np.dtype(name) if is_numpys else None


def from_core(tensor: CoreTensor) -> Array:
    """A type that NumPy and ml_dtypes lack is widened exactly, or else left as raw words."""
    if _dtype_named(tensor.type) is None:
        tensor = tensor.widened()
    dtype = _dtype_named(tensor.type)
    words = np.frombuffer(tensor.words(), f"V{tensor.word_size}" if dtype is None else dtype)
    return words.reshape(tensor.shape)


def to_core(array: Array) -> CoreTensor:
    if array.dtype.name in ("int2", "uint2", "int4", "uint4"):
        array = array.astype(np.int8)
    dense = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    words = dense.reshape(-1).view(np.uint8)
    return cast(CoreTensor, core.Tensor.of(array.dtype.name, array.shape, words))


def is_torch(value: object, class_name: str) -> bool:
    """Whoever has a PyTorch object has imported PyTorch, which takes seconds."""
    torch = sys.modules.get("torch")
    return torch is not None and any(
        base.__name__ == class_name and base.__module__.startswith("torch")
        for base in type(value).__mro__
    )


def is_tensor(value: object) -> TypeGuard["torch.Tensor"]:
    return is_torch(value, "Tensor")


def is_array(value: object) -> bool:
    return hasattr(value, "__array__")


def to_numpy(value: object) -> Array:
    if not is_tensor(value):
        array = np.asarray(value)
        if array.dtype.kind in "OSU":
            raise TypeError(f"an input must be an array of numbers, and not {type(value).__name__}")
        return array
    name = str(value.dtype).removeprefix("torch.")
    if not hasattr(ml_dtypes, name):
        return np.asarray(value.numpy(force=True))
    # PyTorch gives NumPy none of these types, so the bits go as integers.
    same_size = getattr(sys.modules["torch"], f"int{8 * value.element_size()}")
    words = value.detach().view(same_size).numpy(force=True)
    return np.asarray(words.view(getattr(ml_dtypes, name)))
