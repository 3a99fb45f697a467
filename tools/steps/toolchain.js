import fs from "node:fs";
import path from "node:path";
import { Failure } from "../support/failure.js";
import { inRoot } from "../support/paths.js";
import { findProgram, run } from "../support/programs.js";
import { step } from "../support/progress.js";

const PREFIX = inRoot(".toolchain/env");
/** Written after a whole install, so that an interrupted one is done again. */
const RECORD = inRoot(".toolchain/installed");

/** The packages that environment.yml lists. No YAML reader is installed yet when this runs. */
function readDependencies() {
  const text = fs.readFileSync(inRoot("environment.yml"), "utf8");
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

export function installToolchain() {
  const dependencies = readDependencies();
  // An environment holds its own path in many files, so one that was moved is as good as none.
  const wanted = [PREFIX, ...dependencies, ""].join("\n");
  if (
    fs.existsSync(PREFIX) &&
    fs.existsSync(RECORD) &&
    fs.readFileSync(RECORD, "utf8") === wanted
  ) {
    return;
  }
  const installer = findInstaller();
  step("Installing the C++ toolchain from conda-forge into .toolchain/ (once)", () => {
    // What CMake has cached in build/ describes the old toolchain.
    for (const stale of [RECORD, PREFIX, inRoot("build")]) {
      fs.rmSync(stale, { recursive: true, force: true });
    }
    // Unlike `env create --file`, this form means the same to all three installers.
    const channel = ["--override-channels", "--channel", "conda-forge"];
    run(installer, ["create", "--yes", "--prefix", PREFIX, ...channel, ...dependencies]);
    fs.writeFileSync(RECORD, wanted);
  });
}

/**
 * Runs a program of the toolchain.
 * @param {string} name
 * @param {readonly string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runTool(name, args, options = {}) {
  const programs = path.join(PREFIX, "bin");
  const env = {
    ...process.env,
    PATH: [programs, process.env.PATH].join(path.delimiter),
    // conda-forge pairs this Emscripten with a Binaryen that is too old to link at -O3.
    EM_BINARYEN_ROOT: inRoot("node_modules/binaryen"),
  };
  return run(path.join(programs, name), args, { env, ...options });
}
