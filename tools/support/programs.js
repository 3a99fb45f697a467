import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { Failure } from "./failure.js";
import { currentManner } from "./jobs.js";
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

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, capture?: boolean }} RunOptions */

/**
 * Runs a program at the root of the repository. No shell is involved, so paths need no quoting.
 * @param {string} program
 * @param {readonly string[]} args
 * @param {RunOptions} [options]
 * @returns {Promise<string>} Its standard output with `capture`. By default the user sees that.
 */
export async function run(program, args, { capture, ...options } = {}) {
  const { isAside, yields } = currentManner();
  const shown = isAside ? "pipe" : "inherit";
  const [file, words] = yields ? ["nice", ["-n", "15", program, ...args]] : [program, args];
  const child = spawn(file, words, {
    cwd: root,
    stdio: [shown, capture ? "pipe" : shown, shown],
    ...options,
  });
  child.stdin?.end();
  /** @type {Record<"held" | "captured", Buffer[]>} */
  const { held, captured } = { held: [], captured: [] };
  child.stdout?.on("data", (chunk) => (capture ? captured : held).push(chunk));
  child.stderr?.on("data", (chunk) => held.push(chunk));

  const name = path.basename(program);
  const [status, signal] = await once(child, "close").catch((error) => {
    throw new Failure(`could not start ${name}: ${error.message}`);
  });
  if (held.length > 0) {
    console.log(`\n--- From ${name}:\n${Buffer.concat(held).toString().trim()}`);
  }
  if (signal) {
    throw new Failure(`${name} was stopped by ${signal}.`);
  }
  if (status !== 0) {
    throw new Failure(`${name} failed with status ${status}. Its own message is above.`);
  }
  return Buffer.concat(captured).toString();
}

/**
 * Runs a program that an npm package installed.
 * @param {string} name
 * @param {readonly string[]} args
 */
export function runPackage(name, args) {
  return run(inRoot(`node_modules/.bin/${name}`), args);
}
