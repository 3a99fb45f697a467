import pickle

import ml_dtypes
import numpy as np
import onnx
import pytest
from conftest import model_of

import ulpscope

X = np.array([[5, 7]], np.float32)
Y = np.array([[1, 2]], np.float32)


@pytest.mark.parametrize(
    "inputs",
    [
        [X, Y],
        (X, Y),
        {"y": Y, "x": X},
        [X.astype(">f8"), Y.astype(ml_dtypes.bfloat16)],
        [np.array([[5, 0, 7]], np.int64)[:, ::2], Y.tolist()],
    ],
)
def test_inputs_go_by_order_or_name_in_any_type_and_layout(difference, inputs):
    outputs = ulpscope.run(difference, inputs).outputs
    assert list(outputs) == ["z", "a"]
    np.testing.assert_array_equal(outputs["z"], X - Y, strict=True)


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float8_e4m3fn", "float4_e2m1fn"])
def test_outputs_have_the_plans_type_and_round_as_ml_dtypes_does(difference, name):
    dtype = getattr(ml_dtypes, name, None) or np.float16
    x, y = np.random.default_rng(0).normal(size=(2, 50, 2)).astype(np.float32)
    exact = x.astype(dtype).astype(np.float64) - y.astype(dtype).astype(np.float64)
    z = ulpscope.run(difference, [x, y], name).outputs["z"]
    assert z.dtype == dtype
    assert z.tobytes() == exact.astype(dtype).tobytes()


def test_a_type_that_numpy_lacks_is_widened_or_left_as_words(difference):
    np.testing.assert_array_equal(
        ulpscope.run(difference, [X, Y], "tf32").outputs["z"], X - Y, strict=True
    )
    words = ulpscope.run(difference, [X, Y], "float128").outputs["z"]
    assert words[0, 0].tobytes() == (0x4001 << 112).to_bytes(16, "little")


def test_batches_are_samples_even_from_a_reused_buffer_and_with_a_short_last_one(difference):
    def batches():
        buffer = np.empty((4, 2), np.float32)
        for value, size in [(1, 4), (2, 4), (3, 2)]:
            buffer[:] = value
            yield buffer[:size], np.zeros((size, 2))

    run = ulpscope.run(difference, batches())
    assert run.samples == 3
    assert run.outputs["z"][:, :, 0].tolist() == [[1, 1, 1, 1], [2, 2, 2, 2], [3, 3, 1, 1]]


def test_batches_that_cannot_be_samples_are_refused(difference):
    with pytest.raises(ValueError, match="batch 1 has"):
        ulpscope.run(difference, [(X, Y), (X[:, :1], Y)])
    for nothing in (iter([]), []):
        with pytest.raises(ValueError, match="no batch"):
            ulpscope.run(difference, nothing)


class Loader(list):
    """What the package reads of PyTorch's."""

    def __init__(self, batches, batch_size, count):
        super().__init__((batch,) for batch in batches)
        self.batch_size, self.sampler = batch_size, range(count)


@pytest.fixture
def over_steps():
    """A sum along the first axis, which is time, as it is for `nn.LSTM`."""
    node = onnx.helper.make_node("ReduceSum", ["x", "axes"], ["y"])
    return model_of([node], {"x": ["steps", 1, 8]}, {"y": [1, 1, 8]}, axes=np.array([0]))


def test_sequences_of_two_lengths_are_not_cut_into_steps(over_steps):
    long, short = np.ones((500, 1, 8)), np.ones((301, 1, 8))
    for batches in [[(long,), (short,)], [(long,), (long,), (short,)], Loader([long, short], 1, 2)]:
        with pytest.raises(ValueError, match=r"\(301, 1, 8\).*\(500, 1, 8\).*steps of a sequence"):
            ulpscope.run(over_steps, batches)
    # By chance the first is as long as a batch is large.
    with pytest.raises(ValueError, match="steps of a sequence"):
        ulpscope.run(over_steps, Loader([long, short], 500, 1000))
    assert (ulpscope.run(over_steps, [(long,), (long,)]).outputs["y"] == 500).all()


def test_a_loaders_batches_stay_whole_so_that_a_sum_over_them_overflows(over_steps):
    x = np.full((9, 1, 8), 20_000, np.float32)
    loader = Loader([x[:4], x[4:8], x[8:]], batch_size=4, count=9)
    (plan,) = ulpscope.compare(over_steps, loader, "float16,compute=float32").plans
    assert plan.verdict == "not-finite"


def test_observed_batches_may_end_with_a_short_one(difference):
    batches = [(X, Y), (X[:1], Y[:1])]
    observed = [(x - y, y - x) for x, y in batches]
    report = ulpscope.compare(difference, batches, "float32", observed=observed)
    assert report.observed.distances == [0]


def test_a_result_is_whole_after_pickling(length, large, tmp_path):
    onnx.save(length, tmp_path / "m.onnx")
    report = pickle.loads(pickle.dumps(ulpscope.compare(tmp_path / "m.onnx", large, "float16")))
    (tmp_path / "m.onnx").unlink()
    assert report.plans[0].cause.name == "square"
    assert report.plans[0].tensor("project")[0, 0] == 300


def test_arrays_are_matched_by_the_rules_for_files(difference):
    np.testing.assert_array_equal(ulpscope.run(difference, {"Y": Y, "X": X}).outputs["z"], X - Y)
    with pytest.raises(ulpscope.Refused, match=r'no input has the name of "p" in inputs'):
        ulpscope.run(difference, {"p": X, "q": Y})
    # A sample may lack its batch axis.
    assert ulpscope.run(difference, [X[0], Y[0]]).outputs["z"].shape == (1, 2)


def test_any_node_gives_its_tensor_and_flags(length, large):
    run = ulpscope.run(length, large, "float16,compute=float32")
    assert run.tensor("project")[0, :2].tolist() == [300, 400]
    assert np.isinf(run.tensor("square")[0, :2]).all()
    assert [each.node for each in run.node_flags if "overflow" in each.flags] == ["square"]


def test_a_refusal_carries_its_diagnostics(length):
    with pytest.raises(ulpscope.Refused, match=r"\[1, 64\]") as refusal:
        ulpscope.run(length, np.zeros((3, 5)))
    assert refusal.value.diagnostics[0].node == "x"


def test_a_random_input_is_warned_of(difference):
    with pytest.warns(ulpscope.UlpscopeWarning) as warned:
        run = ulpscope.run(difference, {"x": X, "why": Y})
    assert run.input_source == "mixed"
    assert "why" in str(warned[0].message)
    with pytest.warns(ulpscope.UlpscopeWarning, match="random"):
        ulpscope.run(difference)


def test_wrong_calls_are_pythons_own_errors(difference, tmp_path):
    with pytest.raises(ValueError, match="float61"):
        ulpscope.run(difference, [X, Y], "float61")
    with pytest.raises(ValueError, match="from 0 up"):
        ulpscope.compare(difference, [X, Y], max_error=-1)
    with pytest.raises(TypeError, match="max_eror"):
        ulpscope.compare(difference, [X, Y], max_eror=0.1)
    with pytest.raises(TypeError, match="array of numbers"):
        ulpscope.run(difference, [X, "y"])
    with pytest.raises(TypeError, match="a plan is a text"):
        ulpscope.run(difference, [X, Y], np.float16)
    with pytest.raises(FileNotFoundError):
        ulpscope.run(tmp_path / "absent.onnx")


def test_external_data_is_found_but_not_through_a_link_out_of_the_folder(length, large, tmp_path):
    folder = tmp_path / "modèle"
    folder.mkdir()
    onnx.save(length, folder / "m.onnx", save_as_external_data=True, location="weights")
    assert ulpscope.run(folder / "m.onnx", large).outputs["length"] == 500
    (folder / "weights").rename(tmp_path / "secret")
    (folder / "weights").symlink_to(tmp_path / "secret")
    with pytest.raises(ulpscope.Refused, match="outside") as refusal:
        ulpscope.run(folder / "m.onnx", large)
    assert [each.code for each in refusal.value.diagnostics] == ["unsafe-path"]


def test_a_refusal_names_the_file_and_the_place(tmp_path):
    (tmp_path / "f.ulp").write_text("x = 1\ny = x + z\n")
    with pytest.raises(ulpscope.Refused, match=r"f\.ulp:2:9: "):
        ulpscope.run(tmp_path / "f.ulp")


def test_a_result_does_not_answer_from_a_file_that_has_changed(length, large, tmp_path):
    onnx.save(length, tmp_path / "m.onnx")
    run = ulpscope.run(str(tmp_path / "m.onnx"), large)
    (tmp_path / "m.onnx").write_bytes(b"")
    with pytest.raises(ValueError, match="has changed"):
        run.tensor("square")


def test_a_formula_takes_parameters():
    formula = b"n = param(2, 1, 9)\ny = n * 3\n"
    (value,) = ulpscope.run(formula, parameters={"n": 5}).outputs.values()
    assert value == 15
