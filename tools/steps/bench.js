import { inRoot } from "../support/paths.js";
import { run } from "../support/programs.js";
import { step } from "../support/progress.js";
import { runTool } from "./toolchain.js";

export async function bench() {
  await step("Building the benchmark of kernels", () => {
    return runTool("cmake", ["--build", "build/wasm", "--target", "kernel_benchmark"]);
  });
  await step("Measuring (about a quarter of an hour)", () => {
    // npm runs scripts in the package's folder, and models are named from where it was called.
    const cwd = process.env.INIT_CWD ?? process.cwd();
    return run(process.execPath, [inRoot("tests/bench/main.js"), ...process.argv.slice(3)], {
      cwd,
    });
  });
}
