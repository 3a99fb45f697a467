"""A model in a form that the core reads, with what it is to run on."""

import contextlib
import functools
import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from ulpscope._arrays import Array, from_core
from ulpscope._files import File, MappedFile, external_data
from ulpscope._inputs import is_path
from ulpscope._native import core
from ulpscope._progress import Bar
from ulpscope._records import Data, UlpscopeWarning, accepted, build, describe
from ulpscope.options import Limits, PathLike, Plan
from ulpscope.results import Diagnostic, ModelSummary, NodeName

LIMIT_KEYS = {
    "max_error": "maxError",
    "max_kl": "maxKl",
    "min_agreement": "minAgreement",
    "min_cosine": "minCosine",
}


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def listed(items: object) -> list[object]:
    """One name or plan may stand for a list of it."""
    return list(items) if isinstance(items, Sequence | set) and not is_path(items) else [items]


def _plan_in(plan: Plan) -> object:
    if not is_path(plan):
        raise TypeError(f'a plan is a text such as "float16,compute=float32", and not {plan!r}')
    if os.fspath(plan).lower().endswith(".json"):
        return Path(plan).read_text(encoding="utf-8-sig")
    return plan


class Graph:
    """A model's own file, and then those of its weights."""

    def __init__(self, files: list[File], path: str | None = None) -> None:
        self.files = files
        self.path = path
        request = self.request() | {"threads": 1}
        summary, plan, plans = core.describe(request)
        for key in ("diagnostics", "runRemarks", "analysisRemarks"):
            self.locate(summary[key])
        self.summary = build(ModelSummary, summary)
        self.default_plan: str = plan["plan"]
        self.default_plans: list[str] = [each["plan"] for each in plans]

    @classmethod
    def at(cls, path: PathLike) -> "Graph":
        """The first reading tells whether any other file is needed."""
        alone = cls([MappedFile(path)], os.fspath(path))
        names = alone.summary.external_files
        data = [file for name in names for file in external_data(Path(path), name)]
        return alone._with_companions(data)

    def with_weights_from(self, inputs: list[File]) -> "Graph":
        return self._with_companions(inputs) if self.summary.takes_weights else self

    def _with_companions(self, files: list[File]) -> "Graph":
        return Graph([*self.files, *files], self.path) if files else self

    def locate(self, diagnostics: list[Data]) -> None:
        """The core names only other files than the model's."""
        for diagnostic in diagnostics:
            diagnostic["file"] = diagnostic["file"] or self.path

    def request(self) -> dict[str, object]:
        model, *companions = (file.request() for file in self.files)
        return {"model": model, "companions": companions}


class Subject:
    def __init__(
        self, graph: Graph, inputs: list[File], options: Limits, original: Graph | None = None
    ) -> None:
        self.graph = graph
        self.inputs = inputs
        self.options = options
        self.observed: list[File] = []
        # Of a module's conversion, whose plan alone would not tell it from the original.
        self.title: str | None = None
        reference = options.get("reference")
        self.reference = None if reference is None else {"plan": _plan_in(reference)}
        # What the outputs are measured against, if that is another model.
        given = options.get("reference_model")
        self.original = original if given is None else Graph.at(given)

    @property
    def files(self) -> list[File]:
        of_original = self.original.files if self.original else []
        return [*self.graph.files, *self.inputs, *self.observed, *of_original]

    @functools.cached_property
    def preview(self) -> Data:
        """All that is known before a run."""
        return self.ask("prepare")

    def parse(self, plan: Plan) -> Data:
        """With the nodes that the options keep."""
        keep = [str(name) for name in listed(self.options.get("keep", []))]
        return dict(core.parse_plan({"plan": _plan_in(plan), "keep": keep}))

    def ask(self, task: str, **request: object) -> Data:
        """The core's answer, unless it is a refusal."""
        self.require_unchanged()
        with contextlib.closing(Bar(task, self.options.get("progress"))) as bar:
            listeners = {"onPoll": bar.redraw, "onProgress": bar.tell}
            outcome = getattr(core, task)(self.request() | listeners | request)
        self.require_unchanged()
        self.graph.locate(outcome.get("diagnostics", []))
        return accepted(outcome)

    def require_unchanged(self) -> None:
        for file in self.files:
            file.require_unchanged()

    def tensor(self, node: NodeName, plan: str, as_reference: bool = False) -> Array:
        answer = self.ask("node_value", node=str(node), plan=plan, asReference=as_reference)
        return from_core(answer["tensor"])

    def remarks(self, answer: Data, is_analysis: bool = False) -> list[Diagnostic]:
        """Those on the model that still hold now that it has inputs, and those on the inputs."""
        summary = self.graph.summary
        lasting = summary.analysis_remarks if is_analysis else summary.run_remarks
        return [*lasting, *self.warn_of(answer)]

    @staticmethod
    def warn_of(answer: Data) -> list[Diagnostic]:
        """Gives the answer's diagnostics, whose warnings a script must not overlook."""
        diagnostics = [build(Diagnostic, each) for each in answer["diagnostics"]]
        for diagnostic in diagnostics:
            if diagnostic.severity == "warning" or diagnostic.code == "made-up-inputs":
                warnings.warn(describe(diagnostic), UlpscopeWarning, stacklevel=4)
        return diagnostics

    def request(self) -> dict[str, object]:
        """What every task takes."""
        options = self.options
        sizes = options.get("dimensions", {})
        return {
            **self.graph.request(),
            **{key: options.get(name) for name, key in LIMIT_KEYS.items()},
            "inputs": [file.as_input() for file in self.inputs],
            "dimensions": [{"name": name, "size": size} for name, size in sizes.items()],
            "parameters": [[key, str(each)] for key, each in options.get("parameters", {}).items()],
            "generate": listed(options.get("generate", [])),
            "seed": options.get("seed"),
            "threads": options.get("threads", _usable_cores()),
            "outputKinds": [list(pair) for pair in options.get("output_kinds", {}).items()],
            "reference": self.reference,
            "referenceModel": self.original and self.original.request(),
        }
