"""From the core's plain data to the classes of `results`."""

import functools
import re
import typing
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ulpscope._arrays import from_core
from ulpscope._native import core
from ulpscope.results import Diagnostic, Record

if TYPE_CHECKING:
    import pandas

# What the core answers. Only `build` gives it types.
Data: TypeAlias = dict[str, Any]
R = TypeVar("R", bound=Record)


class Refused(Exception):
    """The model or its inputs cannot be run, or written, as was asked."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(describe(diagnostic) for diagnostic in self.diagnostics)


class FailsInPyTorch(ValueError):
    """PyTorch itself cannot run the module in the type that was asked about."""


class UlpscopeWarning(UserWarning):
    """Such as that an input is random, or that an array went unused."""


def describe(diagnostic: Diagnostic) -> str:
    where = (diagnostic.file, diagnostic.line, diagnostic.column)
    place = ":".join(str(part) for part in where if part is not None)
    node = "" if diagnostic.node is None else f"node {diagnostic.node}"
    first = ": ".join(filter(None, [place, node, diagnostic.message]))
    details = {key: getattr(diagnostic, key) for key in ("expected", "found", "fix")}
    rest = [f"  {key}: {text}" for key, text in details.items() if text is not None]
    return "\n".join([f"{diagnostic.severity}[{diagnostic.code}]: {first}", *rest])


@functools.cache
def _attribute(key: str) -> str:
    """As the command line's JSON has it."""
    renamed = {"typeName": "type", "passed": "ok"}
    return renamed.get(key) or re.sub("[A-Z]", r"_\g<0>", key).lower()


def _record_in(hint: object) -> type[Record] | None:
    if isinstance(hint, type) and issubclass(hint, Record):
        return hint
    return next(filter(None, map(_record_in, typing.get_args(hint))), None)


@functools.cache
def _records_of(kind: type) -> dict[str, type[Record] | None]:
    return {name: _record_in(hint) for name, hint in typing.get_type_hints(kind).items()}


def _typed(value: object, kind: type[Record] | None) -> object:
    if isinstance(value, list):
        return [_typed(item, kind) for item in value]
    if isinstance(value, dict) and kind is not None:
        return build(kind, value)
    return from_core(value) if isinstance(value, core.Tensor) else value


def build(kind: type[R], data: Data, **more: object) -> R:
    """`more` are further attributes, which may replace those of the data."""
    records = _records_of(typing.cast(type, kind))
    fields = {_attribute(key): value for key, value in data.items()}
    record = object.__new__(kind)
    vars(record).update(
        {name: _typed(value, records.get(name)) for name, value in fields.items()}, **more
    )
    return record


def accepted(outcome: Data) -> Data:
    if not outcome["ok"]:
        raise Refused(build(Diagnostic, each) for each in outcome["diagnostics"])
    return outcome


def _cells(record: Record, prefix: str = "") -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, value in vars(record).items():
        is_table = isinstance(value, list) and any(isinstance(each, Record) for each in value)
        if name.startswith("_") or is_table:
            continue
        if isinstance(value, Record):
            cells |= _cells(value, f"{prefix}{name}.")
        elif value is not None:
            cells[prefix + name] = value
    return cells


def to_pandas(records: Iterable[Record]) -> "pandas.DataFrame":
    """A `DataFrame` of any list in a result. A part's fields are columns such as "cause.name"."""
    import pandas

    return pandas.DataFrame([_cells(record) for record in records])
