import { expect, test, vi } from "vitest";
import { createEngine } from "../../wasm/api/index.ts";
import { Connection } from "../../web/core/connection.ts";
import { type Evaluation, evaluate } from "../../web/core/evaluate.ts";
import { createService } from "../../web/core/service.ts";
import { listFindings } from "../../web/results/findings.ts";
import { BAD_PRODUCT, LOG_OF_TINY, ROW_SUMS } from "../fixtures/artifacts.ts";

/** The real core, in this thread. */
function connect() {
  const service = createService(createEngine());
  const failure = new Promise<never>(() => {});
  const runner = new Connection(() => ({ service, failure, stop: () => {} }));
  async function finish(source: string, plans: string[], earlier: Evaluation | null = null) {
    const subject = { source, drops: [], dimensions: {}, generate: null, seed: 0 };
    const job = { subject, plans, earlier };
    let last: Evaluation | undefined;
    for await (const step of evaluate(runner, job, new AbortController().signal)) {
      last = step;
    }
    return last ?? expect.unreachable();
  }
  return { finish, run: vi.spyOn(service, "run") };
}

test("an invalid model runs no column", async () => {
  const { report, columns } = await connect().finish(BAD_PRODUCT, ["float16"]);
  expect(report.status).toBe("invalid");
  expect(columns.size).toBe(0);
});

test("an added column is the only one that runs, until the source changes", async () => {
  const { finish, run } = connect();
  const first = await finish(ROW_SUMS, ["float16"]);
  const second = await finish(ROW_SUMS, ["float16", "bfloat16"], first);
  await finish(`${ROW_SUMS} `, ["bfloat16"], second);
  const plans = run.mock.calls.map(([, plan]) => plan);
  expect(plans).toEqual(["float64", "float16", "bfloat16", "float64", "bfloat16"]);
});

test("columns that overflow at one node share a finding", async () => {
  // 256 becomes 65,536, which only bfloat16 holds.
  const source = ROW_SUMS.replace("0x43800000", "0x47800000");
  const evaluation = await connect().finish(source, ["float16", "bfloat16", "float8_e5m2"]);
  expect(listFindings(evaluation)).toMatchObject([{ plans: ["float16", "float8_e5m2"], node: 0 }]);
});

test("columns that are refused for one reason share a finding", async () => {
  const evaluation = await connect().finish(LOG_OF_TINY, ["float16", "bfloat16", "float8_e5m2"]);
  expect(listFindings(evaluation)).toMatchObject([{ plans: ["float16", "float8_e5m2"], node: 1 }]);
});

test("a crash in the reference leaves the other columns, with no error to show", async () => {
  const { finish, run } = connect();
  run.mockRejectedValueOnce(new Error("out of memory"));
  const { columns } = await finish(ROW_SUMS, ["float16"]);
  expect(columns.get("float64")).toMatchObject({ ok: false, diagnostics: [{ code: "crash" }] });
  expect(columns.get("float16")).toMatchObject({ ok: true, distances: [null] });
});
