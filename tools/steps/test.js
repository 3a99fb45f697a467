import os from "node:os";
import { runPackage } from "../support/programs.js";
import { step } from "../support/progress.js";
import { NATIVE_PRESET } from "./build.js";
import { runTool } from "./toolchain.js";

export function testNative() {
  return step("Testing the core", () => {
    const cores = String(os.availableParallelism());
    const options = ["--output-on-failure", "--no-tests=error", "--parallel", cores];
    return runTool("ctest", ["--test-dir", `build/${NATIVE_PRESET}`, ...options]);
  });
}

export async function testProduct() {
  await step("Testing the library, the command line and the page's logic", () =>
    runPackage("vitest", ["run"]),
  );
  await step("Testing the page in Chromium", () => runPackage("playwright", ["test"]));
}
