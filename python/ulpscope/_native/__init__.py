"""The core, as it was compiled for the widest vectors that this processor has."""

import ctypes
import importlib
import importlib.util
import os
from typing import Any

KINDS = {128: "baseline", 256: "avx2", 512: "avx512"}


def usable_kinds() -> list[str]:
    """The widest comes last."""
    baseline = importlib.util.find_spec(f"{__name__}.baseline._core")
    if baseline is None:
        raise ImportError("ulpscope's core is not built: run `pip install .` in the clone")
    widest = ctypes.CDLL(baseline.origin).ulpscope_vector_bits()
    return [kind for bits, kind in KINDS.items() if bits <= widest]


def _kind_of_processor() -> str:
    usable = usable_kinds()
    kind = os.environ.get("ULPSCOPE_CPU") or usable[-1]
    if kind not in usable:
        raise ImportError(f"ULPSCOPE_CPU is {kind}, but this processor takes {' or '.join(usable)}")
    return kind


KIND = _kind_of_processor()

# It takes and gives plain data, whose types are in `results`.
core: Any = importlib.import_module(f"{__name__}.{KIND}._core")
