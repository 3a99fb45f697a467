import { expect, test, vi } from "vitest";
import { createEngine } from "../../wasm/api/index.ts";
import { Connection } from "../../web/core/connection.ts";
import { type Evaluation, evaluate } from "../../web/core/evaluate.ts";
import { createService } from "../../web/core/service.ts";
import { BAD_PRODUCT, ROW_SUMS } from "../fixtures/artifacts.ts";

/** The real core, in this thread. */
function connect() {
  const service = createService(createEngine());
  const failure = new Promise<never>(() => {});
  const runner = new Connection(() => ({ service, failure, stop: () => {} }));
  async function finish(source: string, plans: string[], earlier: Evaluation | null = null) {
    const subject = { source, drops: [], dimensions: {}, generate: null, seed: 0, scale: null };
    const job = {
      subject,
      plans,
      earlier,
      limit: null,
      observed: [],
      mayTakeLong: false,
      onProgress() {},
    };
    let last: Evaluation | undefined;
    for await (const step of evaluate(runner, job, new AbortController().signal)) {
      last = step;
    }
    return last ?? expect.unreachable();
  }
  return { finish, run: vi.spyOn(service, "compare") };
}

test("an invalid model runs no column", async () => {
  const { report, columns } = await connect().finish(BAD_PRODUCT, ["float16"]);
  expect(report.status).toBe("invalid");
  expect(columns.size).toBe(0);
});

test("the reference runs even when every other column has been removed", async () => {
  const { reference } = await connect().finish(ROW_SUMS, []);
  const bytes = reference?.outputs[0]?.tensor.data.slice() ?? new Uint8Array();
  expect([...new Float64Array(bytes.buffer)]).toEqual([258, 0.875]);
});

test("an added column is the only one that runs, until the source changes", async () => {
  const { finish, run } = connect();
  const first = await finish(ROW_SUMS, ["float16"]);
  const second = await finish(ROW_SUMS, ["float16", "bfloat16"], first);
  await finish(`${ROW_SUMS} `, ["bfloat16"], second);
  const plans = run.mock.calls.map(([, request]) => request.plans.join());
  expect(plans).toEqual(["float16", "bfloat16", "bfloat16"]);
});

test("every column has its verdict before a cause is sought, and only where one is needed", async () => {
  const { finish, run } = connect();
  // 256 becomes 65,536, which only bfloat16 holds.
  const { columns } = await finish(ROW_SUMS.replace("0x43800000", "0x47800000"), [
    "float16",
    "bfloat16",
  ]);
  expect(run.mock.calls.map(([, { plans, findCauses }]) => [...plans, findCauses])).toEqual([
    ["float16", false],
    ["bfloat16", false],
    ["float16", true],
  ]);
  expect(columns.get("float16")).toMatchObject({ cause: { kind: "overflow", name: 0 } });
});

test("a crash costs one column, which the next job tries again", async () => {
  const { finish, run } = connect();
  run.mockRejectedValueOnce(new Error("out of memory"));
  const first = await finish(ROW_SUMS, ["float16", "bfloat16"]);
  expect([...first.columns.values()]).toMatchObject([
    { diagnostics: [{ code: "crash" }] },
    { ok: true },
  ]);
  const second = await finish(ROW_SUMS, ["float16", "bfloat16"], first);
  expect(second.columns.get("float16")).toMatchObject({ ok: true, relativeError: 0 });
});
