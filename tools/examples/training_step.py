"""Writes one step of gradient descent on a two-layer network as StableHLO, and its arguments.

Run it from the repository's root, with JAX installed.
"""

import json
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

LEARNING_RATE = 0.001


def loss_of(weights: tuple[Array, Array], x: Array, target: Array) -> Array:
    hidden, head = weights
    return jnp.mean((jnp.tanh(x @ hidden) @ head - target) ** 2)


def step(hidden: Array, head: Array, x: Array, target: Array) -> tuple[Array, ...]:
    """Also gives how far the first layer moved, which shows the updates that rounding loses."""
    loss, (hidden_gradient, head_gradient) = jax.value_and_grad(loss_of)((hidden, head), x, target)
    new_hidden = hidden - LEARNING_RATE * hidden_gradient
    return new_hidden - hidden, new_hidden, head - LEARNING_RATE * head_gradient, loss


random = np.random.default_rng(0)
shapes = [(4, 8), (8, 1), (16, 4), (16, 1)]
arguments = [random.normal(0, 0.7, shape).round(3) for shape in shapes]
lowered = jax.jit(step).lower(*(argument.astype(np.float32) for argument in arguments))
Path("examples/training-step.mlir").write_text(lowered.as_text())
inputs = {f"%arg{index}": argument.tolist() for index, argument in enumerate(arguments)}
Path("examples/training-step.inputs.json").write_text(json.dumps(inputs) + "\n")
