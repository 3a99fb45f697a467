"""The core, as it was compiled for the widest vectors that this processor has."""

import ctypes
import importlib
import importlib.util
import os
from typing import Any


def _kind_of_processor() -> str:
    baseline = importlib.util.find_spec(f"{__name__}.baseline._core")
    if baseline is None:
        raise ImportError("ulpscope's core is not built: run `pip install .` in the clone")
    has_avx2 = ctypes.CDLL(baseline.origin).ulpscope_has_avx2
    has_avx2.restype = ctypes.c_bool
    return "avx2" if has_avx2() and os.environ.get("ULPSCOPE_CPU") != "baseline" else "baseline"


KIND = _kind_of_processor()

# It takes and gives plain data, whose types are in `results`.
core: Any = importlib.import_module(f"{__name__}.{KIND}._core")
