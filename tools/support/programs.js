import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Failure } from "./failure.js";
import { inRoot, root } from "./paths.js";

/** @param {string} file */
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The full path of the first of these programs that exists.
 * @param {readonly string[]} names Each is a path, or a name to look for on PATH.
 */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return names
    .flatMap((name) =>
      name.includes(path.sep)
        ? [path.resolve(name)]
        : folders.map((folder) => path.resolve(folder, name)),
    )
    .find(isProgram);
}

/**
 * Runs a program at the root of the repository. No shell is involved, so paths need no quoting.
 * @param {string} program
 * @param {readonly string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} Its output if `options.stdio` captures that. By default the user sees it.
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  const name = path.basename(program);
  if (result.error) {
    throw new Failure(`Could not start ${name}: ${result.error.message}`);
  }
  if (result.signal) {
    throw new Failure(`${name} was stopped by ${result.signal}.`);
  }
  if (result.status !== 0) {
    throw new Failure(`${name} failed with status ${result.status}. Its own message is above.`);
  }
  return result.stdout?.toString() ?? "";
}

/**
 * Runs a program that an npm package installed.
 * @param {string} name
 * @param {readonly string[]} args
 */
export function runPackage(name, args) {
  run(inRoot(`node_modules/.bin/${name}`), args);
}
