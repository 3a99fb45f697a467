// What the scripts of package.json do. This runs before anything is installed, so it and the
// files that it imports use only what comes with Node.
import { bench } from "./steps/bench.js";
import { buildNative, buildProduct, installAndBuildDraft } from "./steps/build.js";
import { format, lintQuickly, tidy } from "./steps/lint.js";
import { installPackages } from "./steps/packages.js";
import { testPython } from "./steps/python.js";
import { testNative, testProduct } from "./steps/test.js";
import { installLinters, installToolchain } from "./steps/toolchain.js";
import { findChromium } from "./support/chromium.js";
import { Failure } from "./support/failure.js";
import { inTurn, sideBySide, yielding } from "./support/jobs.js";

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

/** Node reads these certificates at every start. The tests start it hundreds of times, offline. */
function goOffline() {
  delete process.env.NODE_EXTRA_CA_CERTS;
}

/** @param {readonly import("./support/jobs.js").Job[]} more */
function install(...more) {
  const installAll = sideBySide(inTurn(installToolchain, ...more), installPackages);
  return inTurn(requireSupportedSystem, installAll, goOffline);
}

const product = inTurn(buildProduct, sideBySide(testProduct, yielding(testPython)));
const core = yielding(inTurn(buildNative, testNative));

/** A missing browser is reported at once, and not after minutes of building. */
const tasks = {
  draft: inTurn(requireSupportedSystem, installAndBuildDraft),
  build: inTurn(install(), buildProduct),
  test: inTurn(findChromium, install(), sideBySide(product, core)),
  check: inTurn(
    findChromium,
    install(installLinters),
    lintQuickly,
    sideBySide(product, core, yielding(tidy)),
  ),
  python: inTurn(findChromium, install(), buildProduct, testPython),
  bench: inTurn(install(), buildProduct, bench),
  lint: inTurn(install(installLinters), lintQuickly, tidy),
  format: inTurn(install(installLinters), format),
};

try {
  const [, task] = Object.entries(tasks).find(([name]) => name === process.argv[2]) ?? [];
  if (!task) {
    throw new Failure(`Usage: node tools/tasks.js ${Object.keys(tasks).join("|")}`);
  }
  await task();
} catch (error) {
  if (!(error instanceof Failure)) {
    throw error;
  }
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
