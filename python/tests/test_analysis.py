import json
import subprocess

import numpy as np
import onnx
import pytest
from conftest import model_of
from onnx.reference import ReferenceEvaluator

import ulpscope
from ulpscope._subject import Subject
from ulpscope.testing import assert_survives

HALF = "float16,compute=float32"
# Python has these two in snake case too.
COMMAND_LINES_OWN = {"endLine", "endColumn"}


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


@pytest.mark.parametrize("keep", [[], ["w"]])
def test_check_is_the_command_lines_on_chosen_sizes_and_a_ruined_weight(root, tmp_path, keep):
    nodes = [onnx.helper.make_node("Mul", ["x", "w"], ["y"], name="square")]
    shape = ["batch", 1]
    path = tmp_path / "model.onnx"
    onnx.save(model_of(nodes, {"x": shape}, {"y": shape}, w=np.float32([1e6])), path)
    flags = ["--plan", HALF, "--json", *(f"--keep={name}" for name in keep)]
    printed = subprocess.check_output(["node", root / "dist/cli/main.js", "check", path, *flags])
    found = ulpscope.check(path, plan=HALF, keep=keep)
    require_keys(json.loads(printed), found, "check")
    assert ("constant-overflows" in [each.code for each in found.diagnostics]) == (not keep)


def test_observed_outputs_are_held_to_the_limit_and_set_beside_each_plan(difference):
    x, y = np.random.default_rng(0).normal(size=(2, 50, 2)).astype(np.float32)
    z = x.astype(np.float16) - y.astype(np.float16)
    plans = ["float32", "float16"]
    report = ulpscope.compare(difference, [x, y], plans, observed={"a": -z, "z": z}, max_error=0.01)
    assert (report.ok, report.observed.closest, report.observed.distances[1]) == (True, 1, 0)
    assert "from observed" in repr(report)
    assert "closest to float16, at a distance of 0." in repr(report)
    assert "closest to float16" in report._repr_html_()
    assert not ulpscope.compare(difference, [x, y], plans, observed=[z, z], max_error=0.01).ok


def test_observed_outputs_tell_the_order_of_summing(product):
    x, y = np.random.default_rng(0).normal(size=(2, 64, 64)).astype(np.float32)
    terms = x[:, :, None] * y
    while terms.shape[1] > 1:
        terms = terms[:, 0::2] + terms[:, 1::2]
    report = ulpscope.compare(product, [x, y], "float32", observed=terms[:, 0])
    assert report.sum_matches.message == "They match pairwise sums, bit for bit in 4,096 values."


def test_a_verdict_is_in_the_command_lines_words(root):
    model = root / "examples/stalled-sum.json"
    printed = subprocess.check_output(["node", root / "dist/cli/main.js", "compare", model])
    report = ulpscope.compare(model)
    for plan in report.plans:
        assert plan.verdict_text != plan.verdict
        assert plan.verdict_text in printed.decode()
        assert plan.verdict_text in repr(report)


def test_calibration_fixes_scales_that_a_plan_file_keeps(length, large, tmp_path):
    calibration = ulpscope.calibrate(length, [(large,), (-large / 4,)], plan="w8a8")
    (seen,) = calibration.ranges
    assert (seen.least, seen.greatest, calibration.samples) == (-100, 400, 2)
    calibration.save(tmp_path / "plan.json")
    clipped = ulpscope.run(length, 10 * large, tmp_path / "plan.json").tensor("project")
    assert clipped[0, :2] == pytest.approx([400, 400], rel=0.01)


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


@pytest.fixture
def tasks(monkeypatch):
    """Those that the core has been asked for."""
    asked, ask = [], Subject.ask

    def noting(subject, task, **request):
        asked.append(task)
        return ask(subject, task, **request)

    monkeypatch.setattr(Subject, "ask", noting)
    return asked


def test_a_notebook_plots_the_nodes_that_were_measured_for_the_cause(length, large, tasks):
    alone = ulpscope.compare(length, large, ["float32", HALF])
    among_others = ulpscope.compare(length, [(large / 100,), (large / 7,)], HALF, max_error=1e-9)
    assert "cause: square" in alone._repr_html_()
    assert "sample 1</text>" in among_others._repr_html_()
    assert [node.name for node in alone.plans[1].nodes if node.not_finite][:1] == ["square"]
    assert tasks == ["compare", "compare"]


def test_a_notebook_measures_a_plan_that_passes_only_if_that_is_quick(product, tasks):
    small, big = np.random.default_rng(0).normal(size=(8, 8)), np.ones((1024, 1024), np.float32)
    assert "<svg" in ulpscope.compare(product, [small, small], "float32")._repr_html_()
    report = ulpscope.compare(product, [big, big], "float32")
    tasks.clear()
    assert ".plans[0]" in report._repr_html_()
    assert "compare" not in tasks


def test_a_cause_hides_only_the_warning_that_it_repeats():
    formula = b"big = array([1e5, 1])\ntiny = array([1e-9])\ny = big + tiny"
    (plan,) = ulpscope.compare(formula, plans="float16").plans
    assert [repr(plan).count(each.message) for each in plan.warnings] == [1, 1]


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


def test_a_search_for_formats_says_why_it_has_no_answer(length, large, tmp_path):
    fix = ulpscope.tune_weights(length, large, formats=["int8"], max_bytes=1000)
    assert repr(fix).startswith("The weights take 4,352 bytes at least")
    with pytest.raises(ValueError, match="Add a narrower format"):
        fix.save(tmp_path / "small.onnx")


def test_saving_spares_the_model_and_leaves_nothing_after_a_refusal(root, length, large, tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(length, path)
    with pytest.raises(ValueError, match="would overwrite"):
        ulpscope.tune(path, large, plan=HALF).save(path)
    with pytest.raises(ValueError, match="no fix to save"):
        ulpscope.tune(path, large, plan=HALF, budget=0).save(tmp_path / "none.onnx")
    with pytest.raises(FileNotFoundError, match="no folder"):
        ulpscope.tune(path, large, plan=HALF).save(tmp_path / "absent/fixed.onnx")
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
