"""Guarding a model's precision in a test."""

from collections.abc import Sequence
from typing import Unpack

from ulpscope._arrays import is_torch
from ulpscope._display import plan_text
from ulpscope._records import describe
from ulpscope._tasks import compare
from ulpscope.options import Inputs, Limits, Model, Plan
from ulpscope.reports import Report


def assert_survives(
    model: Model,
    inputs: Inputs | None = None,
    plan: Plan | Sequence[Plan] | None = None,
    **options: Unpack[Limits],
) -> Report:
    """Fails with the cause unless the plan, or each of a list, is within its limit.

    The default is float16: `model.half()` for a module, and else "float16,compute=float32".
    """
    __tracebackhide__ = True
    if plan is None:
        plan = "model.half()" if is_torch(model, "Module") else "float16,compute=float32"
    report = compare(model, inputs, plan, **options)
    failures = [plan_text(each) for each in report.plans if not each.within_limit]
    if failures:
        remarks = [describe(each) for each in report.diagnostics if each.severity == "warning"]
        raise AssertionError("\n".join([*failures, *remarks]))
    return report
