"""What the package's functions give: the core's results, and what can be done with them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ulpscope import _display, _playground, results
from ulpscope._arrays import Array
from ulpscope._files import drafts_beside
from ulpscope._native import core
from ulpscope._records import build, to_pandas
from ulpscope._subject import Subject
from ulpscope.options import PathLike
from ulpscope.results import NodeName

if TYPE_CHECKING:
    import pandas


class Run(results.Run):
    ok: bool
    plan: str
    output_names: Sequence[str]
    outputs: Mapping[str, Array]  # type: ignore[assignment]
    """In the model's order."""
    _subject: Subject

    def tensor(self, node: NodeName) -> Array:
        """What any node stores. The model runs again, as far as that node."""
        return self._subject.tensor(node, self.plan)


class PlanReport(results.PlanComparison):
    title: str
    """As it was asked for, such as "fp8" or "model.half()"."""
    _subject: Subject
    _reference_plan: str

    @functools.cached_property
    def nodes(self) -> Sequence[results.NodeComparison]:
        """Unless a finding needed them, the first reading measures them, which takes runs."""
        if self.measured and self.measured.sample is None:
            return self.measured.nodes
        answer = self._subject.ask("compare", plans=[{"plan": self.plan}], measureNodes=True)
        return [build(results.NodeComparison, node) for node in answer["plans"][0]["nodes"]]

    def tensor(self, node: NodeName, *, reference: bool = False) -> Array:
        """What any node stores under this plan, or else in the reference's run of this graph."""
        if not reference:
            return self._subject.tensor(node, self.plan)
        return self._subject.tensor(node, self._reference_plan, as_reference=True)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each node, with its errors, flags and range, its module and its line."""
        places = [build(results.NodeSummary, each) for each in self._subject.preview["nodes"]]
        columns = ["name", "kind", "module", "source"]
        return to_pandas(places).reindex(columns=columns).merge(to_pandas(self.nodes), on="name")

    def show(self, *, block: bool | None = None, open_browser: bool = True) -> "_playground.Page":
        """The playground, with this plan alone."""
        return _playground.show(self._subject, [self.plan], 0, block, open_browser)

    def __repr__(self) -> str:
        return _display.plan_text(self)

    def _repr_html_(self) -> str:
        return _display.plan_html(self)


class Report(results.Comparison):
    output_names: Sequence[str]
    plans: Sequence[PlanReport]

    @functools.cached_property
    def sum_matches(self) -> results.SumMatches | None:
        """Which devices and orders of summing give the observed outputs, in some tens of runs."""
        if self.observed is None:
            return None
        subject = self.plans[self.observed.closest or 0]._subject
        answer = subject.ask(
            "match_sums",
            plans=[{"plan": each.plan} for each in self.plans if each._subject is subject],
            observed=[file.as_input() for file in subject.observed],
        )
        return build(results.SumMatches, answer)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each plan."""
        return to_pandas(self.plans).set_index("title")

    def show(self, *, block: bool | None = None, open_browser: bool = True) -> "_playground.Page":
        """The playground, on this model and these inputs.

        It holds one graph, so of a module's exports it takes the first in which a plan fails.
        """
        chosen = _display.most_telling(self)
        plans = [each.plan for each in self.plans if each._subject is chosen._subject]
        selected = plans.index(chosen.plan)
        return _playground.show(chosen._subject, plans, selected, block, open_browser)

    def __repr__(self) -> str:
        return _display.report_text(self)

    def _repr_html_(self) -> str:
        return _display.report_html(self)


def _no_fix(reason: str | None) -> ValueError:
    return ValueError(f"there is no fix to save or show. {reason}")


class _Found(ABC):
    """A plan that was worked out, if one was."""

    _subject: Subject

    @abstractmethod
    def _found_plan(self) -> str: ...

    def save(self, path: PathLike) -> list[Path]:
        """Writes the fixed model as .onnx or .mlir, or the plan as .json, and gives the files.

        They end up whole, or stay as they were.
        """
        target = Path(path)
        kind = target.suffix.lower()
        if kind not in (".onnx", ".mlir", ".json"):
            raise ValueError(f"the name {target} must end in .onnx, .mlir or .json")
        plan = self._found_plan()
        with drafts_beside(self._subject.files) as drafts:
            if kind == ".onnx":
                answer = self._subject.ask(
                    "export_onnx",
                    plan=plan,
                    name=target.name,
                    create=lambda name, size: drafts.create(target.with_name(name), size),
                )
                self._subject.warn_of(answer)
            else:
                drafts.write(target, self._as_text(plan, kind).encode())
        return list(drafts.places.values())

    def show(self, *, block: bool | None = None, open_browser: bool = True) -> "_playground.Page":
        """The playground, with the fixed plan."""
        return _playground.show(self._subject, [self._found_plan()], 0, block, open_browser)

    def _as_text(self, plan: str, kind: str) -> str:
        if kind == ".json":
            return f"{core.parse_plan({'plan': plan})['json']}\n"
        answer = self._subject.ask("convert", plan=plan, to="stablehlo")
        self._subject.warn_of(answer)
        return str(answer["text"])


class Fix(results.Fix, _Found):
    def _found_plan(self) -> str:
        if not self.ok:
            raise _no_fix(self.message)
        return self.plan

    def __repr__(self) -> str:
        return "\n".join([self.message, *(f"  {name}" for name in self.keep)])


class WeightFix(results.WeightTuning, _Found):
    def _found_plan(self) -> str:
        if self.plan is None:
            raise _no_fix(self.why_no_answer)
        return self.plan

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each choice of formats that was tried."""
        return to_pandas(self.points).sort_values("weight_bytes")

    def __repr__(self) -> str:
        sizes = f"weight_bytes={self.weight_bytes}, weight_bytes_before={self.weight_bytes_before}"
        return self.why_no_answer or f"WeightFix(result={self.result!r}, {sizes})"


class Ranking(results.Sensitivity):
    ok: bool

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each layer, the most harmful first."""
        return to_pandas(self.layers).set_index("name")


class Calibration(results.Calibration, _Found):
    ok: bool

    @property
    def ranges(self) -> Sequence[results.PlanRange]:
        return self.parts.ranges or []

    def _found_plan(self) -> str:
        return self.plan

    def __repr__(self) -> str:
        return (
            f"Calibration({self.parts.plan!r}, scales={len(self.ranges)}, samples={self.samples})"
        )
