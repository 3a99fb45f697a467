import json
import subprocess

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator

import ulpscope
from ulpscope.testing import assert_survives

HALF = "float16,compute=float32"
# It names the model's file, has two keys in camel case, and takes observed outputs.
COMMAND_LINES_OWN = {"file", "endLine", "endColumn", "sum_matches"}


def require_keys(printed, result, path):
    if isinstance(printed, dict):
        for key in printed.keys() - COMMAND_LINES_OWN:
            require_keys(printed[key], getattr(result, key), f"{path}.{key}")
    elif isinstance(printed, list):
        for item, own in zip(printed, result, strict=True):
            require_keys(item, own, path)
    elif printed is None:
        assert result is None or not np.isfinite(result), path
    else:
        assert result == (pytest.approx(printed) if isinstance(printed, float) else printed), path


@pytest.mark.parametrize("task", ["check", "compare", "tune", "sensitivity"])
def test_attributes_are_the_command_lines_json(root, task):
    model = root / "examples/attention-overflow.json"
    command = ["node", root / "dist/cli/main.js", task, model, "--plan", HALF, "--json"]
    plan = {"plans": [HALF]} if task == "compare" else {"plan": HALF}
    result = getattr(ulpscope, task)(model, **plan)
    require_keys(json.loads(subprocess.check_output(command)), result, task)


def test_check_answers_of_a_faulty_model_and_lists_dimensions(root, difference):
    faulty = ulpscope.check(root / "examples/three-mistakes.json")
    assert (faulty.ok, faulty.status) == (False, "invalid")
    (batch,) = ulpscope.check(difference, np.zeros((2, 3, 2)).tolist()).dimensions
    assert (batch.name, batch.size, batch.assumed) == ("batch", 3, False)
    assert [(use.input, use.axis) for use in batch.uses] == [("x", 0), ("y", 0)]


def test_a_comparison_names_the_cause_and_goes_into_pandas(length, large):
    report = ulpscope.compare(length, large, ["float32", HALF], max_error=0.01)
    assert not report.ok
    assert report.to_pandas()["verdict"].tolist() == ["within", "not-finite"]
    half = report.plans[1]
    assert isinstance(half.cause, ulpscope.results.Cause)
    assert (half.cause.name, half.cause.kind) == ("square", "overflow")
    assert half.tensor("square", reference=True)[0, 0] == 90_000
    square = half.to_pandas().set_index("name").loc["square"]
    assert (square["kind"], square["range.overflowed"]) == ("Mul", 2)
    assert half.cause.message in repr(report)


def test_names_stay_text_in_a_notebook(length, large):
    length.graph.node[1].name = "<script>$x$</script>"
    html = ulpscope.compare(length, large, HALF)._repr_html_()
    assert "<svg" in html
    assert "cause: &lt;script&gt;" in html
    assert "<script" not in html


def test_a_saved_fix_is_right_in_onnxs_own_evaluator(length, large, tmp_path):
    fix = ulpscope.tune(length, large, plan=HALF)
    assert "square" in fix.keep
    assert fix.save(tmp_path / "fixed.onnx") == [tmp_path / "fixed.onnx"]
    saved = onnx.load(tmp_path / "fixed.onnx")
    assert [each.data_type for each in saved.graph.initializer] == [onnx.TensorProto.FLOAT16]
    assert ReferenceEvaluator(saved).run(None, {"x": large})[0] == 500
    fix.save(tmp_path / "plan.json")
    assert ulpscope.run(length, large, tmp_path / "plan.json").outputs["length"] == 500


def test_weights_take_the_smallest_format_that_holds_them(length, large, tmp_path):
    fix = ulpscope.tune_weights(length, large, formats=["int8", "float16"], max_error=1e-3)
    assert fix.weight_bytes == 64 * 64 + 64 * 4
    (saved,) = fix.save(tmp_path / "small.onnx")
    assert ulpscope.run(saved, large).outputs["length"] == pytest.approx(500)


def test_saving_spares_the_model_and_leaves_nothing_after_a_refusal(root, length, large, tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(length, path)
    with pytest.raises(ValueError, match="would overwrite"):
        ulpscope.tune(path, large, plan=HALF).save(path)
    with pytest.raises(ValueError, match="no fix to save"):
        ulpscope.tune(path, large, plan=HALF, budget=0).save(tmp_path / "none.onnx")
    with pytest.raises(ulpscope.Refused):
        ulpscope.tune(root / "examples/attention-overflow.json", plan=HALF).save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert onnx.load(path) == length


def test_assert_survives_fails_with_the_cause(length, large):
    assert assert_survives(length, large / 100).plans[0].verdict == "within"
    with pytest.raises(AssertionError, match=r"`square`.* overflows float16"):
        assert_survives(length, large)


@pytest.mark.filterwarnings("ignore::ulpscope.UlpscopeWarning")
def test_assert_survives_does_not_pass_on_a_mistyped_input(difference):
    x = np.ones((1, 2))
    with pytest.raises(AssertionError, match="why"):
        assert_survives(difference, {"x": 9 * x, "why": x})
