import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { openSource } from "../../cli/call/files.ts";
import { wholeOf } from "../../wasm/api/files.ts";
import { DATA_FILE, languageModel, withData, writeModel } from "../fixtures/large-models.ts";
import { capMemory } from "../fixtures/memory.ts";
import { floatBytes, node, onnx, TYPES } from "../fixtures/onnx.ts";
import { folderWith, PROGRAM } from "./harness.ts";

/** An embedding whose last row lies past 4 GiB, in a file that is a hole but for its ends. */
function folderWithLargeModel() {
  const rows = 600_000_000;
  const inputs = { ids: { type: TYPES.int64, shape: [2] } };
  const graph = { inputs, nodes: [node("y = Gather table ids")] };
  const { file, data } = withData(graph, { table: [rows, 2] });
  const folder = folderWith({
    "model.onnx": file,
    [DATA_FILE]: floatBytes([3, 4]),
    "ids.json": `[${rows - 1}, 0]`,
  });
  fs.truncateSync(folder.path(DATA_FILE), data.length - 8);
  fs.appendFileSync(folder.path(DATA_FILE), floatBytes([1.5, -7]));
  return folder;
}

test("external data may be larger than 4 GiB", () => {
  const { stdout, status } = folderWithLargeModel().call(
    "run",
    "model.onnx",
    "--inputs",
    "ids.json",
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/1\.5\n.* -7\n.* 3\n.* 4\n/)]);
});

test("such a model is shared only as its structure", () => {
  const { callForJson } = folderWithLargeModel();
  expect(callForJson("link", "model.onnx", "--workspace", "a.ulpscope")).toMatchObject({
    exit: 1,
    diagnostics: [{ code: "too-large-to-share", message: expect.stringContaining("4.5 GiB") }],
  });
  expect(callForJson("link", "model.onnx", "--structure")).toMatchObject({ exit: 0 });
});

test.each([
  ["rewritten", (path: string) => fs.utimesSync(path, 1, 1), /changed while it was in use/],
  ["cut short", (path: string) => fs.truncateSync(path, 10), /changed while it was in use/],
  ["deleted", (path: string) => fs.rmSync(path), /no such file/],
])("a file that is %s while it is open is not read on", (_, change, reason) => {
  const path = folderWith({ "w.bin": Buffer.alloc(100_000, 5) }).path("w.bin");
  const { bytes } = openSource(path);
  expect(wholeOf(bytes).at(-1)).toBe(5);
  change(path);
  expect(() => wholeOf(bytes)).toThrow(reason);
});

test("a lack of memory that no node is to blame for is no internal error", () => {
  const folder = folderWith({
    "cap.js": `(${capMemory})(20)`,
    "long.ulp": `y = 1\n#${" ".repeat(30_000_000)}`,
  });
  const call = [
    "--import",
    folder.path("cap.js"),
    PROGRAM,
    "run",
    folder.path("long.ulp"),
    "--json",
  ];
  const { status, stdout } = spawnSync(process.execPath, call, { encoding: "utf8" });
  expect([status, JSON.parse(stdout).diagnostics]).toMatchObject([1, [{ code: "out-of-memory" }]]);
});

describe.runIf(process.platform === "linux")("under ulimit", () => {
  function callUnder(limit: string, ...args: string[]) {
    const call = ["-c", `ulimit ${limit}; exec "$@"`, "sh", process.execPath, PROGRAM, ...args];
    const { status, stdout } = spawnSync("sh", [...call, "--json"], { encoding: "utf8" });
    return { status, ...JSON.parse(stdout) };
  }

  test("the cache gives way before Node itself runs out", () => {
    const large = languageModel({ vocabulary: 100, width: 512, layers: 24, rows: 1 });
    const [model] = writeModel(large, folderWith({}).path("."));
    expect(callUnder("-d 450000", "run", model, "--plan", "float64")).toMatchObject({ status: 0 });
  });

  test("a value that does not fit is named", () => {
    const nodes = [node("scores = MatMul a b"), node("y = ReduceMax scores")];
    const file = onnx({ inputs: { a: [10_000, 4], b: [4, 10_000] }, nodes });
    const model = folderWith({ "model.onnx": file }).path("model.onnx");
    expect(callUnder("-d 700000", "compare", model)).toMatchObject({
      status: 1,
      diagnostics: expect.arrayContaining([
        expect.objectContaining({ code: "out-of-memory", node: "scores" }),
      ]),
    });
  });

  test("too few addresses for WebAssembly are no internal error", () => {
    const model = folderWith({ "sum.ulp": "y = 1 + 2" }).path("sum.ulp");
    expect(callUnder("-v 4000000", "run", model)).toMatchObject({
      status: 1,
      diagnostics: [{ code: "out-of-memory", fix: expect.stringContaining("NODE_OPTIONS") }],
    });
  });
});
