"""The arrays among a module's arguments, however deeply they lie."""

from collections.abc import Callable, Mapping
from typing import TypeAlias, cast

from ulpscope._arrays import is_array, to_numpy
from ulpscope._inputs import Arrays, Call

# From an array's name and the array, what is to take its place.
Change: TypeAlias = Callable[[str, object], object]


def map_arrays(value: object, name: str, change: Change) -> object:
    """Each array in nested values is named by the keys that lead to it."""
    if is_array(value):
        return change(name, value)
    if isinstance(value, Mapping):
        return {key: map_arrays(item, f"{name}_{key}", change) for key, item in value.items()}
    if not isinstance(value, tuple | list):
        return value
    items = [map_arrays(item, f"{name}_{place}", change) for place, item in enumerate(value)]
    return value._make(items) if hasattr(value, "_make") else type(value)(items)


def map_call(call: Call, change: Change) -> Call:
    """Arrays are matched by place, since the exporter may change an argument's name."""
    places = iter(range(2**31))
    parts = (call.args, call.kwargs)
    mapped = map_arrays(parts, "", lambda _, array: change(f"arr_{next(places)}", array))
    return Call(*cast(tuple[tuple[object, ...], dict[str, object]], mapped))


def _in_order_of(first: object, value: object) -> object:
    if isinstance(first, Mapping) and isinstance(value, Mapping) and first.keys() == value.keys():
        return {key: _in_order_of(first[key], value[key]) for key in first}
    return value


def split(call: Call, first: Call) -> tuple[Arrays, Call]:
    """The call's arrays in the first one's order, and the call with their names in their places."""
    args = (*map(_in_order_of, first.args, call.args), *call.args[len(first.args) :])
    call = Call(args, cast(dict[str, object], _in_order_of(first.kwargs, call.kwargs)))
    arrays: Arrays = {}

    def take(name: str, array: object) -> str:
        arrays[name] = to_numpy(array).copy()
        return name

    return arrays, map_call(call, take)
