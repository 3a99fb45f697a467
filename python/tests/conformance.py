"""Checks that the native core gives the WebAssembly module's bits, flags, refusals and causes.

Usage: python python/tests/conformance.py FOLDER...
A case is a folder with a model, expected.json and perhaps inputs.
"""

import hashlib
import json
import math
import subprocess
import sys
from pathlib import Path

from ulpscope._models import open_model
from ulpscope._native import KIND, core


def expected_in(folder):
    return json.loads((folder / "expected.json").read_text())


def job_of(folder):
    expected = expected_in(folder)
    model = next(path for path in folder.glob("model.*") if path.suffix != ".data")
    inputs = next((str(path) for path in folder.glob("inputs.*")), None)
    task = "compare" if "plan" in expected and "outputs" not in expected else "run"
    plan = expected.get("plan", "declared")
    return {"task": task, "model": str(model), "inputs": inputs, "plan": plan}


def bits_of(tensor):
    return [tensor.type, tensor.shape, hashlib.sha256(tensor.words()).hexdigest()]


def as_json(value):
    """JSON has null for an infinity."""
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def native_answer(job):
    """From the core's own tree, since NumPy has no type for most of these formats."""
    request = open_model(job["model"], job["inputs"], {}).subject.request()
    request |= {"plan": job["plan"], "plans": [{"plan": job["plan"]}]}
    outcome = getattr(core, job["task"])(request | {"findCauses": True, "findOverflows": True})
    if not outcome["ok"]:
        return {"diagnostics": outcome["diagnostics"]}
    if job["task"] == "run":
        return {"outputs": [*map(bits_of, outcome["outputs"])], "nodeFlags": outcome["nodeFlags"]}
    (plan,) = outcome["plans"]
    outputs = [bits_of(output["tensor"]) for output in plan["outputs"]]
    return {"outputs": outputs, **{key: plan[key] for key in ("verdict", "cause", "warnings")}}


def differences(jobs):
    script = Path(__file__).with_name("wasm-answers.js")
    output = subprocess.check_output(["node", script], input=json.dumps(jobs).encode())
    pairs = zip(jobs, map(native_answer, jobs), json.loads(output), strict=True)
    return [(job, as_json(own), other) for job, own, other in pairs if as_json(own) != other]


def main():
    cases = sorted(path.parent for top in sys.argv[1:] for path in Path(top).rglob("expected.json"))
    # These are only to be checked, and some would run for hours.
    cases = [case for case in cases if "checks" not in expected_in(case)]
    found = differences([job_of(case) for case in cases])
    for job, own, other in found:
        print(f"FAIL {job['model']}\n  native: {own}\n  wasm:   {other}")
    print(
        f"native ({KIND}) beside WebAssembly: {len(cases) - len(found)} same, {len(found)} differ"
    )
    return 1 if found or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
