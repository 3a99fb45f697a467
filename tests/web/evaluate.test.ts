import { expect, test } from "vitest";
import { columnOf } from "../../web/state/columns.ts";
import { bytesPerWorker } from "../../web/workers/lanes.ts";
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
