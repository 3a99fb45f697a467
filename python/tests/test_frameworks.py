"""Modules and functions, against their frameworks' own 16-bit runs."""

import copy
import importlib

import ml_dtypes
import numpy as np
import pytest

import ulpscope
from ulpscope.testing import assert_survives

pytestmark = pytest.mark.frameworks


@pytest.fixture
def torch():
    module = importlib.import_module("torch")
    module.manual_seed(0)
    return module


@pytest.fixture
def block(torch):
    """Makes a projection and then Llama's norm, with or without its upcast."""

    class Norm(torch.nn.Module):
        def __init__(self, upcasts):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.rand(32) + 0.5)
            self.upcasts = upcasts

        def forward(self, x):
            wide = x.float() if self.upcasts else x
            squares = wide.pow(2)
            wide = wide * torch.rsqrt(squares.mean(-1, keepdim=True) + 1e-6)
            return self.weight * wide.to(x.dtype)

    def make(upcasts):
        model = torch.nn.Sequential(torch.nn.Linear(32, 32), torch.nn.Dropout())
        model.add_module("norm", Norm(upcasts))
        return model

    return make


def error_in_pytorch(model, x, dtype):
    exact = copy.deepcopy(model).eval().double()(x.double())
    narrow = copy.deepcopy(model).eval().to(dtype)(x.to(dtype))
    return ((narrow.double() - exact).norm() / exact.norm()).item()


def test_a_llama_norm_raises_no_alarm_and_the_module_is_left_as_it_was(torch, block):
    model, x = block(upcasts=True), 1000 * torch.randn(8, 32)
    before = copy.deepcopy(model.state_dict())
    plans = {plan.title: plan for plan in ulpscope.compare(model, (x,)).plans}
    for title, dtype in [("model.half()", torch.float16), ("model.bfloat16()", torch.bfloat16)]:
        assert plans[title].verdict == "within"
        assert plans[title].relative_error == pytest.approx(error_in_pytorch(model, x, dtype), 0.25)
    assert model.training
    assert all(weight.requires_grad for weight in model.parameters())
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)


def test_a_real_overflow_names_its_module_and_line(torch, block):
    model, x = block(upcasts=False), 1000 * torch.randn(8, 32)
    assert error_in_pytorch(model, x, torch.float16) > 0.9
    with pytest.raises(AssertionError, match="overflows float16") as failure:
        assert_survives(model, (x,))
    assert "in `norm`, `test_frameworks.py:" in str(failure.value)
    assert "squares = wide.pow(2)" in str(failure.value)


def test_a_module_is_tuned_on_a_loader_and_saved(torch, block, tmp_path):
    model, x = block(upcasts=True).eval(), 1000 * torch.randn(10, 32)
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(x), batch_size=4)
    ulpscope.tune(model, loader, plan="float16,compute=float32").save(tmp_path / "fixed.onnx")
    (y,) = ulpscope.run(tmp_path / "fixed.onnx", x[:2]).outputs.values()
    np.testing.assert_allclose(y, model(x[:2]).detach(), atol=0.01)


def test_an_lstms_sequences_are_not_taken_for_batches(torch):
    sequences = [(torch.randn(500, 1, 8),), (torch.randn(301, 1, 8),)]
    with pytest.raises(ValueError, match="steps of a sequence"):
        ulpscope.compare(torch.nn.LSTM(8, 4), sequences)


def test_pytorchs_own_bfloat16_run_is_closest_to_that_export(torch, block):
    model, x = block(upcasts=True).eval(), torch.randn(8, 32)
    observed = copy.deepcopy(model).bfloat16()(x.bfloat16())
    report = ulpscope.compare(model, x, ["declared", torch.bfloat16], observed=observed)
    assert (report.observed.closest, len(report.observed.distances)) == (1, 2)


def test_keyword_arguments_go_by_name_and_bfloat16_keeps_its_bits(torch):
    class Difference(torch.nn.Module):
        def forward(self, x, pair, scale=1):
            return (x - pair[0]) * scale + pair[1]

    x, y, z = torch.randn(3, 5).bfloat16()
    (own,) = ulpscope.run(Difference(), {"scale": 2, "pair": (y, z), "x": x}).outputs.values()
    assert own.dtype == ml_dtypes.bfloat16
    assert own.astype(np.float32).tolist() == Difference()(x, (y, z), 2).tolist()


def test_a_jax_function_takes_trees_and_unused_arguments():
    jnp = importlib.import_module("jax.numpy")

    def length(params, unused, x):
        return jnp.sqrt(jnp.sum(jnp.square(x * params["w"] + params["b"])))

    params = {"w": jnp.array([3.0, 4.0]), "b": np.zeros(2)}
    inputs = (params, jnp.ones(7), jnp.full(2, 100.0))
    assert list(ulpscope.run(length, inputs).outputs.values()) == [500]
    halves = {name: jnp.float16(value) for name, value in params.items()}
    assert jnp.isinf(length(halves, None, jnp.float16(inputs[2])))
    assert ulpscope.compare(length, inputs, "fp16,compute=fp32").plans[0].cause.kind == "overflow"
