import fs from "node:fs";
import path from "node:path";
import { Failure } from "../support/failure.js";
import { inRoot } from "../support/paths.js";
import { findProgram, run } from "../support/programs.js";
import { step } from "../support/progress.js";

const PREFIX = inRoot(".toolchain/env");
const LINTERS = inRoot(".toolchain/lint");

/**
 * The packages that an environment file lists. No YAML reader is installed yet when this runs.
 * @param {string} file
 */
function readDependencies(file) {
  const text = fs.readFileSync(inRoot(file), "utf8");
  const list = text.slice(text.search(/^dependencies:/m));
  return list.match(/(?<=^ *- +)\S+/gm) ?? [];
}

function findInstaller() {
  // A shell that was set up for one of them may have it only as a function and in a variable.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  const names = ["micromamba", "mamba", MAMBA_EXE, "conda", CONDA_EXE];
  const installer = findProgram(names.filter((name) => name !== undefined));
  if (!installer) {
    throw new Failure(
      "The C++ toolchain is installed with micromamba, mamba or conda, and none is on PATH.\n" +
        "Install one of them and try again. micromamba is a single file that needs no root.",
    );
  }
  return installer;
}

/**
 * @param {string} what
 * @param {string} file
 * @param {string} prefix
 * @param {readonly string[]} dependents Folders that describe the old environment.
 */
async function installEnvironment(what, file, prefix, dependents) {
  const dependencies = readDependencies(file);
  // It is written after a whole install, so that an interrupted one is done again.
  const record = `${prefix}.installed`;
  // An environment holds its own path in many files, so one that was moved is as good as none.
  const wanted = [prefix, ...dependencies, ""].join("\n");
  if (
    fs.existsSync(prefix) &&
    fs.existsSync(record) &&
    fs.readFileSync(record, "utf8") === wanted
  ) {
    return;
  }
  const installer = findInstaller();
  await step(`Installing ${what} from conda-forge into .toolchain/ (once)`, async () => {
    for (const stale of [record, prefix, ...dependents]) {
      fs.rmSync(stale, { recursive: true, force: true });
    }
    // Unlike `env create --file`, this form means the same to all three installers.
    const channel = ["--override-channels", "--channel", "conda-forge"];
    await run(installer, ["create", "--yes", "--prefix", prefix, ...channel, ...dependencies]);
    fs.writeFileSync(record, wanted);
  });
}

export function installToolchain() {
  return installEnvironment("the C++ toolchain", "environment.yml", PREFIX, [inRoot("build")]);
}

export function installLinters() {
  return installEnvironment("the linters", "environment-lint.yml", LINTERS, []);
}

/**
 * Runs a program of the toolchain.
 * @param {string} name
 * @param {readonly string[]} args
 * @param {import("../support/programs.js").RunOptions} [options]
 */
export function runTool(name, args, options = {}) {
  const folders = [LINTERS, PREFIX].map((prefix) => path.join(prefix, "bin"));
  const program = folders.map((folder) => path.join(folder, name)).find(fs.existsSync) ?? name;
  const env = {
    ...process.env,
    PATH: [...folders, process.env.PATH].join(path.delimiter),
    // Emscripten would announce every library, even one that it has already.
    EMCC_LOGGING: "0",
    NINJA_STATUS: "[%f of %t, %w] ",
  };
  return run(program, args, { env, ...options });
}
