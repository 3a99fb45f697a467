"""Find the node that breaks a model in float16, bfloat16 or fp8, and a small fix.

A model is a `torch.nn.Module`, a JAX function, an ONNX model or a path. Inputs are arrays in
argument order or by name, a file of them, or an iterable of batches.
"""

from ulpscope import results, testing
from ulpscope._records import Refused, UlpscopeWarning, to_pandas
from ulpscope._tasks import calibrate, check, compare, run, sensitivity, tune, tune_weights
from ulpscope.reports import Calibration, Fix, PlanReport, Ranking, Report, Run, WeightFix
from ulpscope.results import Check

__all__ = [
    "Calibration",
    "Check",
    "Fix",
    "PlanReport",
    "Ranking",
    "Refused",
    "Report",
    "Run",
    "UlpscopeWarning",
    "WeightFix",
    "calibrate",
    "check",
    "compare",
    "results",
    "run",
    "sensitivity",
    "testing",
    "to_pandas",
    "tune",
    "tune_weights",
]
