import fs from "node:fs";
import { inRoot } from "../support/paths.js";
import { step } from "../support/progress.js";
import { runTool } from "./toolchain.js";

const ENVIRONMENT = inRoot("build/venv");
const PYTHON = `${ENVIRONMENT}/bin/python`;

/** PyTorch and JAX take gigabytes, so their tests run only on request. */
const WITH_FRAMEWORKS = process.argv.includes("--frameworks");

/** pip builds the package as it does for a user. The product must have been built. */
export async function testPython() {
  await step("Building and installing the Python package", async () => {
    if (!fs.existsSync(PYTHON)) {
      await runTool("python3.12", ["-m", "venv", ENVIRONMENT]);
    }
    const wanted = WITH_FRAMEWORKS ? ".[test,torch,jax]" : ".[test]";
    const install = ["-m", "pip", "install", "--quiet", "--no-compile", wanted];
    await runTool("env", ["ULPSCOPE_IS_BUILT=1", PYTHON, ...install]);
  });
  await step("Testing the Python package", () => {
    const tests = ["-m", "pytest", "--quiet", ...(WITH_FRAMEWORKS ? ["-m", ""] : [])];
    return runTool(PYTHON, tests);
  });
}
