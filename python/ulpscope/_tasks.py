"""What a user asks for."""

from collections.abc import Sequence
from typing import Unpack, cast

from ulpscope._inputs import files_of
from ulpscope._models import conversion_in, open_model
from ulpscope._native import core
from ulpscope._records import Data, build
from ulpscope._subject import Subject, listed
from ulpscope.options import Inputs, Limits, Model, Options, Plan
from ulpscope.reports import Calibration, Fix, PlanReport, Ranking, Report, Run, WeightFix
from ulpscope.results import Check


def run(
    model: Model, inputs: Inputs | None = None, plan: Plan | None = None, **options: Unpack[Options]
) -> Run:
    """Runs the model under one plan. The default is its own types, as its runtimes compute them."""
    subject, spelling = open_model(model, inputs, options, Options).under(plan)
    answer = subject.ask("run", plan=spelling)
    names = subject.graph.summary.output_names
    remarks = subject.remarks(answer)
    result = build(Run, answer, plan=spelling, output_names=names, diagnostics=remarks)
    outputs = dict(zip(names, vars(result)["outputs"], strict=True))
    vars(result).update(outputs=outputs, _subject=subject)
    return result


def _title_of(plan: Plan, parsed: Data, is_default: bool) -> str:
    """As it was asked for, unless that was JSON. A default has the title of its column."""
    if is_default:
        return conversion_in(plan) or str(parsed["title"])
    is_json = str(plan).lstrip().startswith("{")
    return conversion_in(plan) or str(parsed["parts"]["plan"] if is_json else plan)


def compare(
    model: Model,
    inputs: Inputs | None = None,
    plans: Sequence[Plan] | Plan | None = None,
    *,
    observed: Inputs | None = None,
    **options: Unpack[Limits],
) -> Report:
    """Measures each plan against the reference, and names the cause where one misses its limit.

    `observed` are the outputs of a real device, which are measured too, and against each plan.
    """
    opened = open_model(model, inputs, options)
    asked = cast(list[Plan], opened.default_plans() if plans is None else listed(plans))
    if not asked:
        raise ValueError("there is no plan to compare")
    columns = [opened.under(plan) for plan in asked]
    # Their batches are filled up as those of the inputs were.
    observed_files = files_of(observed, counts_samples=True, argument="observed")

    answers: dict[Subject, Data] = {}
    for subject in dict.fromkeys(subject for subject, _ in columns):
        subject.observed = observed_files
        answers[subject] = subject.ask(
            "compare",
            plans=[{"plan": plan} for other, plan in columns if other is subject],
            observed=[file.as_input() for file in observed_files],
            findCauses=True,
            findOverflows=True,
            keepMeasured=True,
        )

    reports, distances = [], []
    for plan, (subject, _) in zip(asked, columns, strict=True):
        answer = answers[subject]
        data = answer["plans"].pop(0)
        del data["nodes"]
        title = _title_of(plan, subject.parse(data["plan"]), is_default=plans is None)
        private = {"_subject": subject, "_reference_plan": answer["reference"]["plan"]}
        reports.append(build(PlanReport, data, title=title, **private))
        if answer["observed"]:
            distance = answer["observed"]["distances"].pop(0)
            error = data["relativeError"]
            distances.append({"name": title, "distance": distance, "relativeError": error})

    subject, answer = next(iter(answers.items()))
    if distances:
        # Each export of a module has told the distances of its own plans.
        answer["observed"] |= core.match_observed(distances)
    return build(
        Report,
        answer,
        ok=all(each["passed"] for each in answers.values()),
        plans=reports,
        output_names=subject.graph.summary.output_names,
        diagnostics=subject.remarks(answer, is_analysis=True),
    )


def tune(
    model: Model,
    inputs: Inputs | None = None,
    *,
    plan: Plan,
    budget: int | None = None,
    **options: Unpack[Limits],
) -> Fix:
    """Finds few nodes to keep in float32, so that the plan meets its limit on every sample."""
    if conversion_in(plan):
        raise ValueError('a fix converts the float32 graph: use a plan such as "fp16,compute=fp32"')
    subject, spelling = open_model(model, inputs, options).under(plan)
    answer = subject.ask("tune", plan=spelling, budget=budget)
    remarks = subject.remarks(answer, is_analysis=True)
    return build(Fix, answer, diagnostics=remarks, _subject=subject)


def tune_weights(
    model: Model,
    inputs: Inputs | None = None,
    *,
    formats: Sequence[str],
    plan: Plan | None = None,
    max_bytes: int | None = None,
    budget: int | None = None,
    **options: Unpack[Limits],
) -> WeightFix:
    """Chooses a format for each weight: the least size within a limit, or harm within a size."""
    subject, spelling = open_model(model, inputs, options).under(plan)
    request = {"formats": listed(formats), "maxBytes": max_bytes, "budget": budget}
    answer = subject.ask("tune_weights", plan=spelling, **request)
    remarks = subject.remarks(answer, is_analysis=True)
    return build(WeightFix, answer, diagnostics=remarks, _subject=subject)


def sensitivity(
    model: Model,
    inputs: Inputs | None = None,
    *,
    plan: Plan,
    by: str | None = None,
    depth: int | None = None,
    **options: Unpack[Limits],
) -> Ranking:
    """Ranks the layers by what lowering each alone under the plan does to the outputs."""
    subject, spelling = open_model(model, inputs, options).under(plan)
    answer = subject.ask("sensitivity", plan=spelling, by=by, depth=depth)
    return build(Ranking, answer, diagnostics=subject.remarks(answer, is_analysis=True))


def calibrate(
    model: Model, inputs: Inputs | None = None, *, plan: Plan, **options: Unpack[Options]
) -> Calibration:
    """Fixes the scales of the activations that the plan quantises, to their range on the inputs."""
    subject, spelling = open_model(model, inputs, options, Options).under(plan)
    answer = subject.ask("calibrate", plan=spelling)
    return build(Calibration, answer, diagnostics=subject.remarks(answer), _subject=subject)


def check(
    model: Model, inputs: Inputs | None = None, plan: Plan | None = None, **options: Unpack[Options]
) -> Check:
    """Verifies the model and any inputs, and warns of constants that the plan ruins. Nothing runs.

    A faulty model is an answer here, and only faulty inputs are refused.
    """
    subject, spelling = open_model(model, inputs, options, Options).under(plan or "declared")
    return build(Check, subject.ask("check", plan=spelling))
