import { runPackage } from "../support/programs.js";
import { step } from "../support/progress.js";
import { NATIVE_PRESET } from "./build.js";
import { runTool } from "./toolchain.js";

export function testNative() {
  step("Testing the core", () => {
    const options = ["--output-on-failure", "--no-tests=error", "--parallel"];
    runTool("ctest", ["--test-dir", `build/${NATIVE_PRESET}`, ...options]);
  });
}

export function testProduct() {
  step("Testing the library, the command line and the page's logic", () =>
    runPackage("vitest", ["run"]),
  );
  step("Testing the page in Chromium", () => runPackage("playwright", ["test"]));
}
