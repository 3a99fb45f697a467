"""Lowering a JAX function."""

from collections.abc import Callable
from pathlib import Path

import jax
from jax.extend import source_info_util

from ulpscope._files import File
from ulpscope._inputs import calls_in, file_of, in_order, of_one_shape, peek

# JAX places a constant at the line that asked for the lowering, which should be the user's.
source_info_util.register_exclusion(str(Path(__file__).parent))


def lower(function: Callable[..., object], inputs: object) -> tuple[File, list[File]]:
    """The model's file and that of its inputs. Every leaf of the arguments is an input."""
    first, batches = peek(calls_in(inputs))
    leaves, structure = jax.tree.flatten((first.args, first.kwargs))
    loaded = (in_order(structure.flatten_up_to((call.args, call.kwargs))) for call in batches)
    samples = of_one_shape(loaded, inputs)
    # A Python number stays one, since JAX lets it take the type of what it meets.
    examples = [
        leaf if type(leaf) in (bool, int, float) else array
        for leaf, array in zip(leaves, samples[0].values(), strict=True)
    ]
    args, kwargs = jax.tree.unflatten(structure, examples)
    # To drop an unused argument would shift the others.
    lowered = jax.jit(function, keep_unused=True).lower(*args, **kwargs)
    return File("model.mlir", lowered.as_text(debug_info=True).encode()), file_of(samples)
