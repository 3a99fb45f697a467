import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { peerOutput } from "../fixtures/exported.ts";
import { node, onnx } from "../fixtures/onnx.ts";
import { Draws } from "../fixtures/peer.ts";
import { folderWith, PROGRAM } from "./harness.ts";

const HALF = ["--plan", "float16,compute=float32"];

/** The square of 300 overflows float16, and its root fits again. */
const LENGTH = {
  "m.onnx": onnx({
    inputs: { x: ["n"] },
    nodes: [node("s = Mul x x", { name: "square" }), node("y = Sqrt s", { name: "root" })],
  }),
  "x.json": "[3, 300]",
};

test("tune writes the fixed model, which runs with no plan", async () => {
  const { call, path, list } = folderWith(LENGTH);
  const inputs = ["--inputs", "x.json"];
  const { stdout } = call("tune", "m.onnx", ...HALF, ...inputs, "-o", "fixed.onnx");
  expect(stdout).toMatch(
    /Wrote fixed.onnx \(\d+ bytes\)\n.*first sample, it gives the plan's bits/,
  );
  expect(call("run", "fixed.onnx", ...inputs).stdout).toContain("300");
  const x = { shape: [3], values: [-4, 300, 5] };
  expect(await peerOutput(fs.readFileSync(path("fixed.onnx")), { x })).toEqual([4, 300, 5]);
  expect(list()).toEqual(["fixed.onnx", "m.onnx", "x.json"]);
});

test("export needs no inputs, and a refusal leaves the old file", () => {
  const { callForJson, path, list } = folderWith({ ...LENGTH, "m.json": ROW_SUMS });
  const to = ["--to", "onnx", "-o", "half.onnx"];
  const written = callForJson("export", "m.onnx", ...HALF, ...to);
  const good = fs.readFileSync(path("half.onnx"));
  expect(written).toMatchObject({ opset: 23, files: [{ path: "half.onnx", bytes: good.length }] });

  const refused = [
    callForJson("export", "m.onnx", "--plan", "float16", ...to),
    callForJson("export", "m.json", ...HALF, ...to),
    callForJson("tune", "m.onnx", "--plan", "float16", "-o", "half.onnx"),
  ];
  for (const answer of refused) {
    expect(answer).toMatchObject({ exit: 1, diagnostics: [{ code: "unsupported" }] });
  }
  expect(refused[2]).not.toHaveProperty("trials");
  expect(fs.readFileSync(path("half.onnx"))).toEqual(good);
  expect(list()).toEqual(["half.onnx", "m.json", "m.onnx", "x.json"]);
});

test("a disk that fills up leaves the old file, and nothing else", () => {
  const initializers = { w: new Draws(1).floats([4, 2000]) };
  const model = onnx({ inputs: { x: [4] }, initializers, nodes: [node("y = MatMul x w")] });
  const { path, read, list } = folderWith({ "m.onnx": model, "old.onnx": "good" });
  const call = ["export", path("m.onnx"), ...HALF, "--to", "onnx", "-o", path("old.onnx")];
  const limited = ["-c", 'ulimit -f 2 && exec "$@"', "sh", process.execPath, PROGRAM, ...call];
  const { signal, stderr } = spawnSync("sh", limited);
  expect(signal ?? String(stderr)).toMatch(/SIGXFSZ|file too large/);
  expect(read("old.onnx")).toBe("good");
  expect(list()).toEqual(["m.onnx", "old.onnx"]);
});

test("a block list needs no inputs where their values shape the graph, and says if it is empty", () => {
  const nodes = [node("places = NonZero x"), node("y = Cast places", { attributes: { to: 1 } })];
  const inputs = { x: ["n"] };
  const { callForJson, read } = folderWith({ "m.onnx": onnx({ inputs, nodes }) });
  const call = ["export", "m.onnx", ...HALF, "--to", "block-list", "-o", "names.json"];
  expect(callForJson(...call).diagnostics).toMatchObject([
    { severity: "warning", message: expect.stringContaining("empty") },
  ]);
  expect(callForJson(...call, "--keep", "y")).toMatchObject({ exit: 0 });
  expect(JSON.parse(read("names.json"))).toEqual(["y"]);
});
