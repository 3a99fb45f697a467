import fs from "node:fs";
import path from "node:path";
import { sideBySide } from "../support/jobs.js";
import { inRoot } from "../support/paths.js";
import { runPackage } from "../support/programs.js";
import { step } from "../support/progress.js";
import { configureNative, configureWasm } from "./build.js";
import { checkLayers } from "./layers.js";
import { runTool } from "./toolchain.js";
import { checkUnusedNames } from "./unused-names.js";

function listCppFiles() {
  return ["core", "python/bindings", "tests", "wasm"].flatMap((folder) =>
    fs
      .readdirSync(inRoot(folder), { recursive: true, encoding: "utf8" })
      .filter((file) => /\.[ch]pp$/.test(file))
      .map((file) => path.join(folder, file)),
  );
}

/** What em++ adds when it calls clang, and so what the compilation database leaves out. */
async function emscriptenFlags() {
  const cache = await runTool("em-config", ["CACHE"], { capture: true });
  const sysroot = path.join(cache.trim(), "sysroot");
  return [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    `-isystem${path.join(sysroot, "include/compat")}`,
  ];
}

/**
 * @param {string} build The folder of the compilation database.
 * @param {readonly string[]} flags
 * @param {readonly string[]} filters
 */
function runTidy(build, flags, ...filters) {
  // The build looks for shadowing. In this order a file would only shadow other neighbours.
  const extra = ["-Wno-shadow", ...flags].map((flag) => `-extra-arg=${flag}`);
  return runTool("run-clang-tidy", ["-quiet", "-p", build, ...extra, ...filters]);
}

/** The release that pip builds the package with, which conda-forge lacks. */
async function installNanobind() {
  if (fs.existsSync(inRoot("build/nanobind/nanobind"))) {
    return;
  }
  const project = fs.readFileSync(inRoot("pyproject.toml"), "utf8");
  const [wanted = ""] = project.match(/(?<=")nanobind[^"]*/) ?? [];
  const install = [
    "install",
    "--quiet",
    "--root-user-action=ignore",
    "--target",
    "build/nanobind",
    wanted,
  ];
  await runTool("python3.12", ["-m", "pip", ...install]);
}

export async function format() {
  await step("Formatting the C++", () => runTool("clang-format", ["-i", ...listCppFiles()]));
  await step("Formatting the Python", () => runTool("ruff", ["format"]));
  await step("Formatting the TypeScript, JavaScript and CSS", () =>
    runPackage("biome", ["check", "--write", "--linter-enabled=false"]),
  );
}

/** The checks that take seconds. None of them needs anything built. */
export const lintQuickly = sideBySide(
  async () => {
    await step("Biome", () => runPackage("biome", ["ci", "--error-on-warnings"]));
    await step("The order of the folders", checkLayers);
    await step("Unused names in the C++", () => checkUnusedNames(listCppFiles()));
    await step("TypeScript", async () => {
      await runPackage("tsc", ["--project", "."]);
      await runPackage("tsc", ["--project", "web"]);
    });
  },
  async () => {
    await step("Ruff", async () => {
      await runTool("ruff", ["check"]);
      await runTool("ruff", ["format", "--check"]);
    });
    await step("mypy", () => runTool("mypy", []));
    await step("actionlint", () => runTool("actionlint", []));
    await step("clang-format", () =>
      runTool("clang-format", ["--dry-run", "-Werror", ...listCppFiles()]),
    );
  },
);

export const tidy = sideBySide(
  () =>
    step("clang-tidy on the core and its tests", async () => {
      await configureNative("lint");
      await runTidy("build/lint", []);
    }),
  () =>
    step("clang-tidy on the bindings and the benchmark", async () => {
      await configureWasm("lint-wasm");
      await runTidy("build/lint-wasm", await emscriptenFlags(), "/wasm/bindings/", "/tests/bench/");
      await installNanobind();
      await configureNative("lint-python");
      await runTidy("build/lint-python", [], "unity_python_bindings");
    }),
);
