import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";
import { createEngine } from "../../wasm/api/index.ts";
import { snapshotOf } from "../../web/state/snapshots.ts";
import { lessonStart } from "../../web/state/workbench.ts";
import { readLesson } from "../../workspace/lessons/files.ts";
import { writeLink } from "../../workspace/sharing/links.ts";
import { readWorkspace } from "../../workspace/sharing/workspaces.ts";
import { BAD_PRODUCT, ROW_SUMS } from "../fixtures/artifacts.ts";
import { DIFFERENCE, EXTERNAL_WEIGHTS, weightedSum } from "../fixtures/onnx.ts";
import { BASE, examples, noise, openLink, unpackedByHand, wordsOf } from "../sharing/support.ts";
import { folderWith } from "./harness.ts";

const engine = await createEngine();
const SUM = "n = param(10, 1, 9000)\ns = sum(ones(n))\n";
const LARGE = `s = 1 + 2  # ${noise(30_000).toString("hex")}\n`;
const documentOf = (link: string) => JSON.parse(unpackedByHand(link).split("\n")[0] ?? "");

test("the link alone is printed, and one to this machine comes with a warning", () => {
  const folder = folderWith({ "sum.ulp": SUM });
  const local = folder.call("link", "sum.ulp");
  expect(local.stdout).toMatch(/^http:\/\/127\.0\.0\.1:7540\/#v1\.\S+\n$/);
  expect(local.stderr).toMatch(/only this machine can open.*\n.*static host.*--base/);
  const published = folder.call("link", "sum.ulp", "--base", `${BASE}#old`);
  expect([published.stdout, published.stderr]).toEqual([
    `${BASE}${new URL(local.stdout).hash}\n`,
    "",
  ]);
});

test("a link holds the settings, and each plan in its full spelling", async () => {
  const flags = "--set n=4096 --seed 5 --max-error 1% --plan half --plan BF16 --keep s".split(" ");
  const { url } = folderWith({ "work/sum.ulp": `\ufeff${SUM}` }).callForJson(
    "link",
    "work/sum.ulp",
    ...flags,
  );
  expect(documentOf(url)).toEqual({
    model: { name: "sum.ulp", content: SUM.length },
    parameters: { n: 4096 },
    seed: 5,
    limit: 0.01,
    columns: [
      { plan: "float16", keep: ["s"] },
      { plan: "bfloat16", keep: ["s"] },
    ],
  });
  // 4096 in float32, since the sum is kept.
  expect(await wordsOf(engine, await openLink(url))).toEqual([["0x45800000"], ["0x45800000"]]);
});

test("the default columns are spelled out, and a bundled example goes by its name", () => {
  const [model, inputs] = [inRoot("examples/digits.json"), inRoot("examples/digits.inputs.json")];
  expect(documentOf(folderWith({}).callForJson("link", model, "--inputs", inputs).url)).toEqual({
    model: { name: "digits.json", content: "example" },
    files: [{ name: "digits.inputs.json", role: "tensors", content: "example" }],
    columns: [
      "declared",
      "bfloat16,compute=float32",
      "float16,compute=float32",
      "bfloat16,compute=float32,operands=float8_e4m3fn,scale=tensor,products=weighted,saturate",
    ],
  });
});

test("an input goes where it was sent, and the others are made up as asked", async () => {
  const flags = "--inputs b=first.csv --generate a=ones --plan declared".split(" ");
  const { url } = folderWith({ "m.onnx": DIFFERENCE, "first.csv": "3,5" }).callForJson(
    "link",
    "m.onnx",
    ...flags,
  );
  // 1 - 3 and 1 - 5.
  expect(await wordsOf(engine, await openLink(url))).toEqual([["0xc0000000", "0xc0800000"]]);
});

test("a workspace file holds the external data too", async () => {
  const folder = folderWith({
    "m.onnx": weightedSum(["batch", 3], "parts/w.bin"),
    "parts/w.bin": EXTERNAL_WEIGHTS,
  });
  const flags = "--dim batch=2 --generate ones --plan float16 --workspace m.ulpscope".split(" ");
  expect(folder.call("link", "m.onnx", ...flags).status).toBe(0);
  const snapshot = await readWorkspace(
    new Blob([fs.readFileSync(folder.path("m.ulpscope"))]),
    examples,
  );
  // 1 + 10 + 100, twice.
  expect(await wordsOf(engine, snapshot)).toEqual([["0x56f0", "0x56f0"]]);
});

test("a model too large for a link is refused, and can go by its address", () => {
  const folder = folderWith({ "large.ulp": LARGE });
  const { exit, diagnostics } = folder.callForJson("link", "large.ulp");
  expect([exit, diagnostics[0].code]).toEqual([1, "too-large-to-share"]);
  expect(diagnostics[0].fix).toMatch(/--workspace.*--structure.*--url/);

  const url = "https://example.org/large.ulp?download=1";
  const sha256 = createHash("sha256").update(LARGE).digest("hex");
  for (const argument of [url, `large.ulp=${url}`]) {
    const { model } = documentOf(folder.callForJson("link", "large.ulp", "--url", argument).url);
    expect(model.content).toEqual({ url, size: LARGE.length, sha256 });
  }
});

test("the structure has none of the model's values", async () => {
  const { url } = folderWith({ "sums.json": ROW_SUMS }).callForJson(
    "link",
    "sums.json",
    "--structure",
  );
  expect(unpackedByHand(url)).toMatch(/ulpscope.tokens.v1.*reduce_sum/s);
  expect(unpackedByHand(url)).not.toMatch(/0x43800000|sums.json/);
});

test("a link says so if its formula needs today's lists", () => {
  const folder = folderWith({ "ones.ulp": "y = sum([1] * 300)" });
  const { url } = folder.callForJson("link", "ones.ulp", "--base", BASE);
  expect(unpackedByHand(url)).toContain('"formulaVersion":2');
});

test("a lesson file gives the link that the page gives", async () => {
  const lesson = {
    format: "ulpscope.lesson.v1",
    title: "Sum",
    question: "?",
    formula: SUM,
    columns: ["half"],
    limit: 0.5,
  };
  const text = JSON.stringify(lesson);
  const { url } = folderWith({ "sum.json": text }).callForJson("link", "sum.json", "--base", BASE);
  const reading = readLesson(text);
  const onPage = reading?.ok && snapshotOf(lessonStart(null, reading.lesson));
  expect(url).toBe(onPage && (await writeLink(onPage, BASE, examples)));
});

test.each<[number, string, string]>([
  [1, "broken.json", "matmul"],
  [2, "sum.ulp --keep nothing", "nothing"],
  [2, "sum.ulp --plan float17", "float17"],
  [2, "sum.ulp --set n=10.000000000000000000001", "float64"],
  [2, "sum.ulp --base example.org", "must begin with https://"],
  [2, "sum.ulp --url http://example.org/m", "must begin with https://"],
  [2, "sum.ulp --url other=https://example.org/m", "the files are sum.ulp"],
])("no link is printed that would not open (%i, %s)", (status, args, reason) => {
  const answer = folderWith({ "broken.json": BAD_PRODUCT, "sum.ulp": SUM }).call(
    "link",
    ...args.split(" "),
  );
  expect(answer).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(reason) });
});
