import fs from "node:fs";
import { inRoot } from "../support/paths.js";
import { runPackage } from "../support/programs.js";
import { step } from "../support/progress.js";
import { compressPage } from "./compress.js";
import { runTool } from "./toolchain.js";

/** `npm test -- --sanitize` builds and tests the core under the sanitizers. */
export const NATIVE_PRESET = process.argv.includes("--sanitize") ? "sanitize" : "native";

/** @param {string} preset */
export function configureNative(preset) {
  runTool("cmake", ["--preset", preset, "--log-level=WARNING"]);
}

export function configureWasm(preset = "wasm") {
  runTool("emcmake", ["cmake", "--preset", preset, "--log-level=WARNING"]);
}

export function buildNative() {
  step("Building the core and its tests natively", () => {
    configureNative(NATIVE_PRESET);
    runTool("cmake", ["--build", `build/${NATIVE_PRESET}`]);
  });
}

/** Builds everything in dist/. */
export function buildProduct() {
  step("Building the core as WebAssembly (the first time takes some minutes)", () => {
    configureWasm();
    runTool("cmake", ["--build", "build/wasm"]);
  });
  step("Building the library and the command line", () => {
    // tsc leaves behind the output of a source file that is gone.
    fs.rmSync(inRoot("dist/api"), { recursive: true, force: true });
    runPackage("tsc", ["--project", "tsconfig.build.json"]);
    runPackage("vite", ["build", "--config", "cli/vite.config.ts", "--logLevel", "warn"]);
    fs.chmodSync(inRoot("dist/cli/main.js"), 0o755);
  });
  step("Building the page", () => runPackage("vite", ["build", "--logLevel", "warn"]));
  step("Compressing the page", compressPage);
}
