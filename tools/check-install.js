// Installs the package in an empty folder as a stranger would, and uses it there.
// Usage: node tools/check-install.js [pack|git]
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium } from "./support/chromium.js";
import { inRoot, root } from "./support/paths.js";
import { run } from "./support/programs.js";
import { withServer } from "./support/serving.js";

const PROGRAM = "node_modules/.bin/ulpscope";
const VITE = "node_modules/vite/bin/vite.js";
/** 256 in bfloat16, where a sum of ones stops. */
const STALLED_SUM = "0x4380";

const USER_FILES = {
  "sum.ts": `
    import { createEngine, type Tensor } from "ulpscope";

    const engine = await createEngine();
    const run = engine.load("s = sum(ones(4096))").run({ plan: "bfloat16" });
    const outputs: readonly Tensor[] = run.ok ? run.outputs : [];
    export const word: string = engine.words(outputs[0])[0];

    // @ts-expect-error This is an error only if the package's types were found.
    export const wrongCall = () => engine.load(1);
  `,
  "print.js": `import { word } from "./sum.js"; console.log(word);`,
  "index.html": `
    <script type="module">
      import { word } from "./sum.ts";
      document.body.append(word);
    </script>
  `,
};

/** What to hand to `npm install`. @type {Record<string, (folder: string) => Promise<string>>} */
const SOURCES = {
  async pack(folder) {
    await run("npm", ["pack", "--loglevel=warn", "--pack-destination", folder]);
    return path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith(".tgz")) ?? "");
  },
  // This takes what is committed, and builds it from nothing.
  git: async () => `git+${pathToFileURL(path.resolve(root))}`,
};

/**
 * @param {string} cwd
 * @param {string[]} packages
 */
function install(cwd, ...packages) {
  return run("npm", ["install", "--no-audit", "--no-fund", ...packages], { cwd });
}

/** With no PATH, nothing but Node is at hand. @param {string} cwd */
function withNodeAlone(cwd) {
  return { cwd, env: { NO_COLOR: "1" } };
}

/**
 * @param {string} cwd
 * @param {string[]} args
 */
function node(cwd, ...args) {
  return run(process.execPath, args, { ...withNodeAlone(cwd), capture: true });
}

/**
 * @param {string} cwd
 * @param {readonly string[]} server
 * @param {string} text
 */
async function expectPage(cwd, server, text) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    await withServer(server, withNodeAlone(cwd), async (url) => {
      const page = await browser.newPage();
      await page.goto(url);
      await page.getByText(text).first().waitFor({ timeout: 120_000 });
    });
  } finally {
    await browser.close();
  }
}

/** @param {string} cwd */
async function checkCommandLine(cwd) {
  const example = "node_modules/ulpscope/examples/attention-overflow.json";
  const plan = ["--plan", "float16,compute=float32"];
  const { plans } = JSON.parse(await node(cwd, PROGRAM, "compare", example, ...plan, "--json"));
  assert.equal(plans[0].cause.kind, "overflow");
  console.log("ok: compare finds the overflow in a bundled example");

  const link = await node(cwd, PROGRAM, "link", example, "--base", "https://example.org/");
  assert.ok(link.length < 400, "a bundled example goes by its name");
  console.log("ok: link knows the bundled examples");

  await expectPage(cwd, [PROGRAM, "serve", "--port", "0"], "overflows float16");
  console.log("ok: serve gives a playground that runs");
}

/** @param {string} cwd */
async function checkLibrary(cwd) {
  for (const [name, text] of Object.entries(USER_FILES)) {
    fs.writeFileSync(path.join(cwd, name), text);
  }
  const { devDependencies } = JSON.parse(fs.readFileSync(inRoot("package.json"), "utf8"));
  await install(cwd, ...["typescript", "vite"].map((name) => `${name}@${devDependencies[name]}`));

  const tsc = path.join(cwd, "node_modules/.bin/tsc");
  const strictly = ["--strict", "--target", "es2022", "sum.ts"];
  await run(tsc, [...strictly, "--module", "preserve", "--noEmit"], { cwd });
  await run(tsc, [...strictly, "--module", "nodenext"], { cwd });
  assert.equal((await node(cwd, "print.js")).trim(), STALLED_SUM);
  console.log("ok: the library works in Node, with its types");

  const anyPort = ["--host", "127.0.0.1", "--port", "0"];
  await expectPage(cwd, [VITE, ...anyPort], STALLED_SUM);
  await node(cwd, VITE, "build");
  await expectPage(cwd, [VITE, "preview", ...anyPort], STALLED_SUM);
  console.log("ok: the library works in a Vite app, in development and built");
}

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(SOURCES)) {
  const source = SOURCES[name];
  assert.ok(source, "Usage: node tools/check-install.js [pack|git]");
  console.log(`\n==> Installing from ${name}`);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ulpscope install "));
  try {
    fs.writeFileSync(path.join(folder, "package.json"), '{ "private": true, "type": "module" }');
    await install(folder, await source(folder));
    await checkCommandLine(folder);
    await checkLibrary(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
