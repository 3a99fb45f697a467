import { expect, test } from "vitest";
import { columnOf } from "../../web/state/columns.ts";
import { markdownReport } from "../../workspace/exporting/report.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { accepted, engine } from "../api/results.ts";

test("a report has the columns that were refused, have not run, or still lack their cause", () => {
  const model = engine.load("y = exp([12, 1])");
  const found = accepted(model.compare({ plans: ["float16"], findCauses: false }));
  const report = markdownReport({
    name: "f.ulp",
    nodes: model.nodes,
    outputNames: model.outputNames,
    inputs: [],
    inputSource: "",
    reference: "float64",
    referenceOutputs: found.reference.outputs,
    remarks: [],
    observed: null,
    isUnfinished: true,
    plans: [
      { parts: columnOf("float16"), title: "half | mine", comparison: found.plans[0] ?? null },
      { parts: columnOf("fp8"), comparison: null, failure: plainError("crash", "no <b>room") },
      { parts: columnOf("fp8"), comparison: null },
    ],
  });
  expect(report).toContain("| `half \\u007c mine` | not finite | ∞ |");
  expect(report).toContain("**Cause:** the search had not finished");
  expect(report).toContain("| `fp8` | refused |");
  expect(report).toContain("**Refused (crash):** `no <b>room`");
  expect(report).toContain("| `fp8 (2)` | not run yet |");
});
