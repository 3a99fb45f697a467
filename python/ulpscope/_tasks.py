"""What a user asks for."""

from collections.abc import Sequence
from typing import Any, Unpack

from ulpscope._models import conversion_in, open_model
from ulpscope._records import Refused, build
from ulpscope._subject import Subject, listed
from ulpscope.options import Limits, Options, Plan
from ulpscope.reports import (
    Check,
    DimensionCheck,
    DimensionUse,
    Fix,
    PlanReport,
    Ranking,
    Report,
    Run,
    WeightFix,
)
from ulpscope.results import Diagnostic


def run(model: Any, inputs: Any = None, plan: Plan = None, **options: Unpack[Options]) -> Run:
    """Runs the model under one plan. The default is its own types, as its runtimes compute them."""
    subject, spelling = open_model(model, inputs, options, Options).under(plan)
    answer = subject.ask("run", plan=spelling)
    names = subject.graph.summary.output_names
    remarks = subject.remarks(answer)
    result = build(Run, answer, plan=spelling, output_names=names, diagnostics=remarks)
    outputs = dict(zip(names, vars(result)["outputs"], strict=True))
    vars(result).update(ok=True, outputs=outputs, _subject=subject)
    return result


def _title_of(plan: Plan, parsed: dict[str, Any], is_default: bool) -> str:
    """As it was asked for, unless that was JSON. A default has the title of its column."""
    if is_default:
        return conversion_in(plan) or str(parsed["title"])
    is_json = str(plan).lstrip().startswith("{")
    return conversion_in(plan) or str(parsed["parts"]["plan"] if is_json else plan)


def compare(
    model: Any,
    inputs: Any = None,
    plans: Sequence[Plan] | Plan = None,
    **options: Unpack[Limits],
) -> Report:
    """Measures each plan against the reference, and names the cause where one misses its limit."""
    opened = open_model(model, inputs, options)
    asked = opened.default_plans() if plans is None else listed(plans)
    if not asked:
        raise ValueError("there is no plan to compare")
    columns = [opened.under(plan) for plan in asked]

    answers: dict[Subject, dict[str, Any]] = {}
    for subject in dict.fromkeys(subject for subject, _ in columns):
        own = [{"plan": plan} for other, plan in columns if other is subject]
        answers[subject] = subject.ask("compare", plans=own, findCauses=True, findOverflows=True)

    reports = []
    for plan, (subject, _) in zip(asked, columns, strict=True):
        data = answers[subject]["plans"].pop(0)
        del data["nodes"]
        title = _title_of(plan, subject.parse(data["plan"]), is_default=plans is None)
        reports.append(build(PlanReport, data, title=title, _subject=subject))

    subject, answer = next(iter(answers.items()))
    return build(
        Report,
        answer,
        ok=not subject.has_limit or all(report.within_limit for report in reports),
        plans=reports,
        output_names=subject.graph.summary.output_names,
        diagnostics=subject.remarks(answer, is_analysis=True),
    )


def tune(
    model: Any, inputs: Any = None, *, plan: Plan, budget: int = 1000, **options: Unpack[Limits]
) -> Fix:
    """Finds few nodes to keep in float32, so that the plan meets its limit on every sample."""
    if conversion_in(plan):
        raise ValueError('a fix converts the float32 graph: use a plan such as "fp16,compute=fp32"')
    subject, spelling = open_model(model, inputs, options).under(plan)
    answer = subject.ask("tune", plan=spelling, budget=budget)
    is_met = answer["result"] in ("minimal", "sufficient")
    remarks = subject.remarks(answer, is_analysis=True)
    return build(Fix, answer, ok=is_met, diagnostics=remarks, _subject=subject)


def tune_weights(
    model: Any,
    inputs: Any = None,
    *,
    formats: Sequence[str],
    plan: Plan = None,
    max_bytes: int | None = None,
    budget: int = 1000,
    **options: Unpack[Limits],
) -> WeightFix:
    """Chooses a format for each weight: the least size within a limit, or harm within a size."""
    subject, spelling = open_model(model, inputs, options).under(plan)
    request = {"formats": listed(formats), "maxBytes": max_bytes, "budget": budget}
    answer = subject.ask("tune_weights", plan=spelling, **request)
    remarks = subject.remarks(answer, is_analysis=True)
    is_found = answer["plan"] is not None
    return build(WeightFix, answer, ok=is_found, diagnostics=remarks, _subject=subject)


def sensitivity(
    model: Any,
    inputs: Any = None,
    *,
    plan: Plan,
    by: str | None = None,
    depth: int | None = None,
    **options: Unpack[Limits],
) -> Ranking:
    """Ranks the layers by what lowering each alone under the plan does to the outputs."""
    subject, spelling = open_model(model, inputs, options).under(plan)
    answer = subject.ask("sensitivity", plan=spelling, by=by, depth=depth)
    return build(Ranking, answer, ok=True, diagnostics=subject.remarks(answer, is_analysis=True))


def _dimensions(subject: Subject, prepared: dict[str, Any]) -> list[DimensionCheck]:
    summary = subject.graph.summary
    sizes = {each["name"]: each["size"] for each in prepared.get("dimensions", [])}
    return [
        DimensionCheck(
            name=name,
            size=sizes.get(name),
            assumed=name in prepared.get("assumedDimensions", []),
            uses=[
                DimensionUse(input=declared.name, axis=place)
                for declared in summary.declared_inputs
                for place, axis in enumerate(declared.axes or [])
                if axis.dimension == name
            ],
        )
        for name in summary.dimensions
    ]


def check(model: Any, inputs: Any = None, plan: Plan = None, **options: Unpack[Options]) -> Check:
    """Verifies the model and any inputs, and warns of constants that the plan ruins. Nothing runs.

    A faulty model is an answer here, and only faulty inputs are refused.
    """
    subject, spelling = open_model(model, inputs, options, Options).under(plan)
    summary = subject.graph.summary
    status, diagnostics = summary.status, list(summary.diagnostics)
    is_sound = status in ("valid", "runnable")
    is_given = bool(subject.inputs or options.get("dimensions") or options.get("parameters"))
    prepared: dict[str, Any] = {}
    if is_sound and (is_given or summary.dimensions):
        try:
            prepared = subject.ask("prepare")
        except Refused:
            # That no chosen sizes suit a model is no fault of the model.
            if is_given:
                raise
        else:
            notes = prepared["diagnostics"]
            prepared["diagnostics"] = [
                n for n in notes if is_given or n["code"] != "made-up-inputs"
            ]
            status, diagnostics = "runnable", subject.remarks(prepared)
    if is_sound and plan is not None:
        warnings = subject.ask("check_plan", plan=spelling)["diagnostics"]
        diagnostics = [*(build(Diagnostic, each) for each in warnings), *diagnostics]
    dimensions = _dimensions(subject, prepared)
    return Check(ok=is_sound, status=status, diagnostics=diagnostics, dimensions=dimensions)
