"""Modules and functions, against their frameworks' own 16-bit runs."""

import copy
import importlib
import types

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


@pytest.fixture
def module_of(torch):
    class Function(torch.nn.Module):
        def __init__(self, function):
            super().__init__()
            self.function = function

        def forward(self, x):
            return self.function(x)

    return Function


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


def test_an_epsilon_survives_the_export_and_is_the_cause_in_half(torch, module_of):
    model, x = module_of(lambda x: torch.log(x + 1e-8)), torch.tensor([0.0, 0.5])
    np.testing.assert_allclose(ulpscope.run(model, x).outputs["output"], model(x), rtol=1e-6)
    assert model(x.half()).isinf().any()
    with pytest.raises(AssertionError, match="1e-8, becomes zero"):
        assert_survives(model, x)


def test_a_weight_or_an_input_that_half_ruins_is_named(torch, module_of):
    model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.Linear(8, 8))
    model[1].weight.data[0, 0] = 1e5
    with pytest.raises(AssertionError, match=r"`1\.weight\.half\(\)`.* overflows"):
        assert_survives(model, torch.randn(4, 8) / 1000)
    with pytest.raises(AssertionError, match=r"rounding of `x\.half\(\)`"):
        assert_survives(module_of(torch.sin), torch.tensor([999.3, 801.7]))


def test_kernels_with_float32_inside_give_pytorchs_values(torch, module_of):
    functional = torch.nn.functional

    def kernels(x):
        return {
            "div": x / 1e5,
            "mul": (x + 1).mul_(1e-8),
            "masked": (x > 0).to(x.dtype) * 1e-5 * 1e5,
            "log1p": (x.abs() / 2**20).log1p(),
            "logsigmoid": functional.logsigmoid(x),
            "logaddexp": torch.logaddexp(x, x.flip(0)),
            "norm": x.norm(p=3, dim=-1),
            "baddbmm": torch.baddbmm(x[..., :4], x.abs(), x.abs().mT, alpha=1 / 64),
        }

    x = (100 * torch.randn(2, 4, 32)).half()
    outputs = ulpscope.run(module_of(kernels), x.float(), "model.half()").outputs
    for name, expected in kernels(x).items():
        assert expected.isfinite().all()
        np.testing.assert_allclose(outputs[name], expected, rtol=2e-3, atol=1e-7, err_msg=name)


def test_a_fill_that_pytorch_refuses_in_half_does_not_pass(torch, module_of):
    model, x = module_of(lambda x: x.masked_fill(x > 1, -1e9).softmax(-1)), torch.randn(4, 8)
    with pytest.raises(RuntimeError, match="without overflow"):
        model(x.half())
    with pytest.raises(ValueError, match="without overflow"):
        assert_survives(model, x)
    with pytest.warns(ulpscope.UlpscopeWarning, match=r"model\.half\(\) is left out"):
        titles = [plan.title for plan in ulpscope.compare(model, x).plans]
    assert titles == ["declared", "model.bfloat16()", "fp8"]


def test_outputs_have_the_modules_names_even_where_one_is_an_input(torch):
    class Parts(torch.nn.Module):
        def forward(self, a, b):
            product = a * b
            return {"first": a, "sub": (a - b).relu(), "absent": None, "pair": (product, product)}

    outputs = ulpscope.run(Parts().forward, {"b": torch.ones(1), "a": torch.full([1], 3.0)}).outputs
    assert outputs == {"first": 3, "sub": 2, "pair_0": 3, "pair_1": 3}
    one, two = torch.ones(1), torch.full([1], 2.0)
    batches = [{"a": two, "b": one}, {"b": two, "a": one}]
    assert ulpscope.run(Parts(), batches).outputs["sub"].tolist() == [[1], [0]]


def test_the_squares_in_a_loss_overflow_as_they_do_in_pytorch(torch, module_of):
    model = module_of(lambda x: torch.nn.functional.mse_loss(x, torch.zeros_like(x)))
    x = torch.tensor([300.0, 0, 0, 0])
    assert model(x.half()).isinf()
    assert ulpscope.compare(model, x, "model.half()").plans[0].verdict == "not-finite"


def test_the_copy_has_no_cache_at_any_depth_and_converts_itself(torch):
    class Decoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.config = types.SimpleNamespace(use_cache=True)
            self.scale = torch.nn.Parameter(torch.tensor([1e5]))
            self.computed = [self.scale * 2]

        def forward(self, x):
            return (x, object()) if self.config.use_cache else x * self.scale

    class StaysWide(torch.nn.Sequential):
        def half(self):
            return self

    model = StaysWide(Decoder())
    assert_survives(model, torch.rand(4))
    assert model[0].config.use_cache


def test_a_module_is_tuned_on_a_loader_and_saved(torch, block, tmp_path):
    model, x = block(upcasts=True).eval(), 1000 * torch.randn(10, 32)
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(x), batch_size=4)
    ulpscope.tune(model, loader, plan="float16,compute=float32").save(tmp_path / "fixed.onnx")
    (y,) = ulpscope.run(tmp_path / "fixed.onnx", x[:4]).outputs.values()
    np.testing.assert_allclose(y, model(x[:4]).detach(), atol=0.01)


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


def test_a_jax_constant_is_placed_in_the_users_file():
    jnp = importlib.import_module("jax.numpy")
    report = ulpscope.compare(lambda x: jnp.log(x + 1e-8), jnp.zeros(2), "fp16,compute=fp32")
    assert "test_frameworks.py:" in report.plans[0].cause.message
