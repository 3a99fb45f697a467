"""From whatever a user calls a model to the graph that is true to each question about it."""

import functools
import sys
import warnings
from typing import TYPE_CHECKING, cast

from ulpscope._arrays import is_torch
from ulpscope._files import File
from ulpscope._inputs import (
    calls_in,
    file_of,
    files_of,
    has_batch_axis,
    is_path,
    of_one_shape,
    peek,
)
from ulpscope._records import FailsInPyTorch, UlpscopeWarning
from ulpscope._subject import Graph, Subject
from ulpscope._torch.calls import split
from ulpscope.options import Inputs, Limits, Model, OnnxProgram, Options, Plan

if TYPE_CHECKING:
    import torch

# The plans that stand for a module's own conversion, and its type.
CONVERSIONS = {"model.half()": "float16", "model.bfloat16()": "bfloat16"}
# PyTorch's 16-bit kernels have float32 inside.
PLAN_OF_16_BITS = "declared,compute=float32"


def conversion_in(plan: Plan | None) -> str | None:
    """Its key in `CONVERSIONS`, if the plan is one."""
    return next((key for key, to in CONVERSIONS.items() if str(plan) in (key, f"torch.{to}")), None)


class Opened:
    """A model that is a graph already."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def default_plans(self) -> list[str]:
        return self.subject.graph.default_plans

    def under(self, plan: Plan | None) -> tuple[Subject, str]:
        """What to run for a plan, and the plan's full spelling there."""
        conversion = conversion_in(plan)
        if conversion is not None:
            subject = self._converted(conversion)
            return subject, subject.parse(PLAN_OF_16_BITS)["plan"]
        chosen = self.subject.graph.default_plan if plan is None else plan
        return self.subject, self.subject.parse(chosen)["plan"]

    def _converted(self, conversion: str) -> Subject:
        instead = f"{CONVERSIONS[conversion]},compute=float32"
        raise ValueError(f'only a PyTorch module converts itself: use "{instead}"')


class Module(Opened):
    def __init__(self, module: "torch.nn.Module", inputs: Inputs, options: Limits) -> None:
        from ulpscope._torch.export import export, has_16_bit_weights

        first, calls = peek(calls_in(inputs))
        parts = [split(call, first) for call in calls]
        if any(rest != parts[0][1] for _, rest in parts):
            raise ValueError("batches may differ only in their tensors, since the rest is traced")
        samples = of_one_shape([arrays for arrays, _ in parts], inputs)
        self._export = functools.partial(export, module, first, samples[0])
        self._has_16_bits = has_16_bit_weights(module)
        self._conversions: dict[str, Subject] = {}
        super().__init__(Subject(Graph(self._export(None)), file_of(samples), options))

    def default_plans(self) -> list[str]:
        """A converted graph would drop the module's own upcasts, and raise false alarms."""
        if self._has_16_bits:
            return [PLAN_OF_16_BITS]
        own = {
            self.subject.parse(f"{to},compute=float32")["parts"]["plan"]: key
            for key, to in CONVERSIONS.items()
        }
        plans = [own.get(plan, plan) for plan in super().default_plans()]
        return [plan for plan in plans if self._runs_in_pytorch(plan)]

    def _runs_in_pytorch(self, plan: str) -> bool:
        """A default that fails there is left out, so that the others are still compared."""
        try:
            self.under(plan)
        except FailsInPyTorch as failure:
            warnings.warn(f"{plan} is left out: {failure}", UlpscopeWarning, stacklevel=5)
            return False
        return True

    def _converted(self, conversion: str) -> Subject:
        if conversion not in self._conversions:
            original, graph = self.subject, Graph(self._export(CONVERSIONS[conversion]))
            converted = Subject(graph, original.inputs, original.options, original.graph)
            converted.title = conversion
            self._conversions[conversion] = converted
        return self._conversions[conversion]


def _graph_of(model: Model) -> Graph:
    if is_path(model):
        return Graph.at(model)
    if is_torch(model, "ONNXProgram"):
        model = cast(OnnxProgram, model).model_proto
    if hasattr(model, "SerializeToString"):
        return Graph([File("model.onnx", model.SerializeToString())])
    if isinstance(model, bytes):
        return Graph([File("model", model)])
    raise TypeError(
        "a model is a torch.nn.Module, a JAX function, an ONNX model, a path or a file's bytes, "
        f"and not {type(model).__name__}"
    )


def open_model(
    model: Model, inputs: Inputs | None, given: Options, kind: type[Options] = Limits
) -> Opened:
    """`kind` lists the options that the task has. A mistyped limit must not pass for none."""
    for name in given.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    options = cast(Limits, given)
    owner = getattr(model, "__self__", None)
    if is_torch(owner, "Module") and model == getattr(owner, "forward", None):
        model = cast("torch.nn.Module", owner)
    if not callable(model) or is_torch(model, "ONNXProgram"):
        graph = _graph_of(model)
        files = files_of(inputs, has_batch_axis(graph.summary.declared_inputs))
        return Opened(Subject(graph.with_weights_from(files), files, options))
    if inputs is None or is_path(inputs):
        raise TypeError("a module or a function needs arrays as its inputs, to be traced on")
    if is_torch(model, "Module"):
        return Module(cast("torch.nn.Module", model), inputs, options)
    try:
        from ulpscope import _jax

        file, files = _jax.lower(model, inputs)
    except (ImportError, TypeError) as error:
        if "torch" in sys.modules:
            error.add_note("A function is traced by JAX. Put PyTorch's code in a torch.nn.Module.")
        raise
    return Opened(Subject(Graph([file]), files, options))
