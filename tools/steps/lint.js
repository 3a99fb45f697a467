import fs from "node:fs";
import path from "node:path";
import { inRoot } from "../support/paths.js";
import { runPackage } from "../support/programs.js";
import { step } from "../support/progress.js";
import { configureNative, configureWasm } from "./build.js";
import { checkLayers } from "./layers.js";
import { runTool } from "./toolchain.js";

function listCppFiles() {
  return ["core", "tests", "wasm"].flatMap((folder) =>
    fs
      .readdirSync(inRoot(folder), { recursive: true, encoding: "utf8" })
      .filter((file) => /\.[ch]pp$/.test(file))
      .map((file) => path.join(folder, file)),
  );
}

/** What em++ adds when it calls clang, and so what the compilation database leaves out. */
function emscriptenFlags() {
  const sysroot = path.join(runTool("em-config", ["CACHE"], { stdio: "pipe" }).trim(), "sysroot");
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
function tidy(build, flags, ...filters) {
  const extra = flags.map((flag) => `-extra-arg=${flag}`);
  runTool("run-clang-tidy", ["-quiet", "-p", build, ...extra, ...filters]);
}

export function format() {
  step("Formatting the C++", () => runTool("clang-format", ["-i", ...listCppFiles()]));
  step("Formatting the Python", () => runTool("ruff", ["format"]));
  step("Formatting the TypeScript, JavaScript and CSS", () => {
    runPackage("biome", ["check", "--write", "--linter-enabled=false"]);
  });
}

/** The quick checks come first. None of them needs anything built. */
export function lint() {
  step("Biome", () => runPackage("biome", ["ci", "--error-on-warnings"]));
  step("TypeScript", () => {
    runPackage("tsc", ["--project", "."]);
    runPackage("tsc", ["--project", "web"]);
  });
  step("The order of the folders", checkLayers);
  step("Ruff", () => {
    runTool("ruff", ["check"]);
    runTool("ruff", ["format", "--check"]);
  });
  step("mypy", () => runTool("mypy", []));
  step("actionlint", () => runTool("actionlint", []));
  step("clang-format", () => runTool("clang-format", ["--dry-run", "-Werror", ...listCppFiles()]));
  step("clang-tidy on the core and its tests", () => {
    configureNative("lint");
    tidy("build/lint", []);
  });
  step("clang-tidy on the bindings and the benchmark", () => {
    configureWasm("lint-wasm");
    tidy("build/lint-wasm", emscriptenFlags(), "/wasm/bindings/", "/tests/bench/");
  });
}
