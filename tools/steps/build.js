import fs from "node:fs";
import { inTurn, sideBySide } from "../support/jobs.js";
import { inRoot } from "../support/paths.js";
import { runPackage } from "../support/programs.js";
import { step } from "../support/progress.js";
import { compressPage } from "./compress.js";
import { installPackages } from "./packages.js";
import { installToolchain, runTool } from "./toolchain.js";

/** `npm test -- --sanitize` builds and tests the core under the sanitizers. */
export const NATIVE_PRESET = process.argv.includes("--sanitize") ? "sanitize" : "native";

/** Those that wasm/runtime links. Building them early keeps every processor busy. */
const SYSTEM_LIBRARIES = [
  "libc-debug",
  "libc++abi-legacyexcept",
  "libcompiler_rt",
  "libdlmalloc",
  "libembind-rtti",
  "libnoexit",
  "libstubs",
  "libunwind-legacyexcept",
];

/** @param {string} preset */
export function configureNative(preset) {
  return runTool("cmake", ["--preset", preset, "--log-level=WARNING"]);
}

/**
 * @param {string} preset
 * @param {readonly string[]} settings
 */
export function configureWasm(preset, ...settings) {
  return runTool("emcmake", ["cmake", "--preset", preset, "--log-level=WARNING", ...settings]);
}

export function buildNative() {
  return step("Building the core and its tests natively", async () => {
    await configureNative(NATIVE_PRESET);
    await runTool("cmake", ["--build", `build/${NATIVE_PRESET}`]);
  });
}

function buildSystemLibraries() {
  return step("Building Emscripten's system libraries", () =>
    runTool("embuilder", ["build", ...SYSTEM_LIBRARIES]),
  );
}

/** @param {boolean} isOptimised */
function buildCore(isOptimised) {
  return () =>
    step("Building the core as WebAssembly", async () => {
      await configureWasm("wasm", `-DULPSCOPE_OPTIMISE_MODULE=${isOptimised}`);
      const targets = ["runtime", "ulpscope_tasks", "ulpscope_bindings"];
      await sideBySide(
        () => runTool("cmake", ["--build", "build/wasm", "--target", ...targets]),
        buildSystemLibraries,
      )();
      await runTool("cmake", ["--build", "build/wasm"]);
    });
}

function buildLibrary() {
  return step("Building the library and the command line", async () => {
    // tsc leaves behind the output of a source file that is gone.
    for (const folder of ["dist/api", "dist/media"]) {
      fs.rmSync(inRoot(folder), { recursive: true, force: true });
    }
    await runPackage("tsc", ["--project", "tsconfig.build.json"]);
    await runPackage("tsc", ["--project", "tsconfig.media.json"]);
    await runPackage("vite", ["build", "--config", "cli/vite.config.ts", "--logLevel", "warn"]);
    fs.chmodSync(inRoot("dist/cli/main.js"), 0o755);
  });
}

function buildPage() {
  return step("Building the page", () => runPackage("vite", ["build", "--logLevel", "warn"]));
}

/**
 * Enough to serve the page on this machine, where the size of its files does not matter. A newcomer
 * waits for this, so each half starts as soon as what it needs is installed.
 */
export const installAndBuildDraft = inTurn(
  sideBySide(inTurn(installToolchain, buildCore(false)), inTurn(installPackages, buildLibrary)),
  buildPage,
);

/** Everything in dist/, as it is tested and shipped. */
export const buildProduct = inTurn(sideBySide(buildCore(true), buildLibrary), buildPage, () =>
  step("Compressing the page", compressPage),
);
