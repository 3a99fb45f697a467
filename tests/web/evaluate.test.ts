import { expect, test, vi } from "vitest";
import { columnOf } from "../../web/state/columns.ts";
import type { Evaluation } from "../../web/workers/evaluation.ts";
import { bytesPerWorker } from "../../web/workers/lanes.ts";
import { timeLeft } from "../../workspace/wording/time-left.ts";
import { BAD_PRODUCT, ROW_SUMS } from "../fixtures/artifacts.ts";
import { connect } from "./core.ts";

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
  const second = await finish(ROW_SUMS, ["float16", "bfloat16"], { earlier: first });
  await finish(`${ROW_SUMS} `, ["bfloat16"], { earlier: second });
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
  const second = await finish(ROW_SUMS, ["float16", "bfloat16"], { earlier: first });
  expect(second.columns.get("float16")).toMatchObject({ ok: true, relativeError: 0 });
});

const COUNT = "n = param(10, 1, 5000)\ns = sum(ones(n))";

test("a slider reruns only the columns that follow it", async () => {
  const { finish, run } = connect();
  const columns = ["float16", { ...columnOf("bfloat16"), parameters: { n: 300 } }];
  const earlier = await finish(COUNT, columns, { seeksCauses: false });
  run.mockClear();
  const moved = await finish(COUNT, columns, {
    earlier,
    parameters: { n: 20 },
    seeksCauses: false,
  });
  expect(run.mock.calls.map(([, { plans }]) => plans.join())).toEqual(["float16"]);
  expect(moved.columns.size).toBe(2);
});

test("a parameter that an edit has removed is passed over", async () => {
  const { columns } = await connect().finish("s = 1 + 1", ["float16"], { parameters: { n: 3 } });
  expect([...columns.values()]).toMatchObject([{ ok: true, relativeError: 0 }]);
});

test.each([
  { room: 1, started: 1 },
  { room: 2, started: 2 },
  { room: 9, started: 3 },
])("with room for $room, $started of 3 workers run at once", async ({ room, started }) => {
  const plans = ["float32", "float16", "bfloat16", "float8_e5m2"];
  const { subject, report } = await connect().finish(COUNT, []);
  const budgetBytes = room * bytesPerWorker(subject, report);
  const { finish, run, start } = connect({ lanes: 3, budgetBytes });
  // No run ends until that many are under way, so with fewer workers this would hang.
  let open = () => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  run.mockImplementation(async () => {
    if (run.mock.calls.length === started) {
      open();
    }
    await gate;
    return { ok: false, diagnostics: [] };
  });
  expect((await finish(COUNT, plans)).columns.size).toBe(4);
  expect(start).toHaveBeenCalledTimes(started);
});

/** Small, but the page is told that a run takes this long. */
function connectSlowly(seconds: number, lanes = 1) {
  const connection = connect({ lanes });
  const { check } = connection.service;
  vi.spyOn(connection.service, "check").mockImplementation(async (subject) => {
    const report = await check(subject);
    const prepared = report.prepared && { ...report.prepared, effort: { seconds, bytes: 0 } };
    return { ...report, prepared };
  });
  return connection;
}

const SQUARES = "x = array([1, 300])\ny = x * x";

test("a slow model has its nodes measured only where it fails, or somebody looks", async () => {
  const { finish, service, run } = connectSlowly(5);
  const references = vi.spyOn(service, "runReference");
  const plans = ["float32", "float16", "bfloat16"];
  const measured = ({ columns }: Evaluation) =>
    [...columns].flatMap(([key, result]) => (result.ok && result.nodes.length > 0 ? [key] : []));

  const earlier = await finish(SQUARES, plans);
  expect(run.mock.calls.map(([, { plans, measureNodes }]) => [...plans, measureNodes])).toEqual([
    ...plans.map((plan) => [plan, false]),
    ["float16", true],
    ["float16", true],
  ]);
  expect(measured(earlier)).toEqual(["float16"]);
  const later = await finish(SQUARES, [...plans, "e5m2"], { earlier, watched: ["bfloat16"] });
  expect(measured(later)).toEqual(expect.arrayContaining(["float16", "bfloat16"]));
  expect(measured(later)).not.toContain("float32");
  expect(references).toHaveBeenCalledTimes(1);
});

test("a harmless overflow in a slow model is warned of, though nobody looks", async () => {
  const { columns } = await connectSlowly(5).finish(`${SQUARES}\nz = 1 + exp(-y)`, ["float16"]);
  expect(columns.get("float16")).toMatchObject({ warnings: [{ code: "other-overflow" }] });
});

test("a second worker runs plans while the first runs the reference, and is then sent that", async () => {
  const { finish, service, run } = connectSlowly(5, 2);
  const { runReference, runPlan } = service;
  // The reference waits for both plans, so with no work beside it this would hang.
  let open = () => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  vi.spyOn(service, "runReference").mockImplementation(async (...given) => {
    await gate;
    return runReference(...given);
  });
  const ahead = vi.spyOn(service, "runPlan").mockImplementation((...given) => {
    if (ahead.mock.calls.length === 2) {
      open();
    }
    return runPlan(...given);
  });
  const shares: number[] = [];
  const onProgress = (done: number) => void shares.push(done);
  const { columns } = await finish(SQUARES, ["float32", "bfloat16"], { onProgress });
  expect([...columns.values()]).toMatchObject([{ verdict: "within" }, { verdict: "within" }]);
  expect(run.mock.calls.map(([, { referenceRun }]) => referenceRun !== null)).toEqual([
    true,
    false,
  ]);
  expect(shares).toEqual(shares.toSorted());
  expect(shares.at(-1)).toBe(1);
});

test("the time left follows the pace so far, once that says something", () => {
  expect([timeLeft(0.5, 1), timeLeft(0.01, 10), timeLeft(1, 10)]).toEqual(["", "", ""]);
  expect(timeLeft(0.25, 6)).toBe("about 20 seconds left");
  expect(timeLeft(0.1, 20)).toBe("about 3 minutes left");
  expect(timeLeft(0.1, 20, true)).toBe("up to 3 minutes left");
});
