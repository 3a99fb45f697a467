// What the scripts of package.json do. This runs before anything is installed, so it and the
// files that it imports use only what comes with Node.
import { bench } from "./steps/bench.js";
import { buildNative, buildProduct } from "./steps/build.js";
import { format, lint } from "./steps/lint.js";
import { installPackages } from "./steps/packages.js";
import { testNative, testProduct } from "./steps/test.js";
import { installLinters, installToolchain } from "./steps/toolchain.js";
import { findChromium } from "./support/chromium.js";
import { Failure } from "./support/failure.js";

function requireSupportedSystem() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  // These are the versions that Vite runs on.
  if (!((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22)) {
    throw new Failure(`This needs Node 20.19, or 22.12 or later, but it is ${process.version}.`);
  }
  if (process.platform === "win32") {
    throw new Failure("The build needs Linux or macOS. On Windows, run it inside WSL.");
  }
}

const install = [requireSupportedSystem, installToolchain, installPackages];

/** @type {Record<string, readonly (() => unknown)[]>} */
const tasks = {
  build: [...install, buildProduct],
  // A missing browser is reported at once, and not after minutes of building.
  test: [findChromium, ...install, buildNative, testNative, buildProduct, testProduct],
  bench: [...install, buildProduct, bench],
  lint: [...install, installLinters, lint],
  format: [...install, installLinters, format],
};

try {
  const steps = tasks[process.argv[2] ?? ""];
  if (!steps) {
    throw new Failure(`Usage: node tools/tasks.js ${Object.keys(tasks).join("|")}`);
  }
  for (const step of steps) {
    step();
  }
} catch (error) {
  if (!(error instanceof Failure)) {
    throw error;
  }
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
