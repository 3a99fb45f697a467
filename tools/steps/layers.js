// A folder uses only the folders above it. This holds C++ and TypeScript to that.
import fs from "node:fs";
import path from "node:path";
import { Failure } from "../support/failure.js";
import { inRoot } from "../support/paths.js";

/** Each may use those before it. A subfolder of one of core/ is part of its library. */
const CORE = "support number tensor graph ops engine codecs precision analysis tasks".split(" ");
const SHARED = ["wording", "media", "lessons", "exporting", "sharing"].map(
  (name) => `workspace/${name}`,
);
const LIBRARY = ["wasm/api", ...SHARED];
/** `web/*` stands for any feature of the page. No feature may use another. */
const PAGE = ["ui", "state", "state/storage", "workers", "bench", "*", "app"];

const STACKS = [
  [...CORE.map((name) => `core/${name}`), "wasm/bindings"],
  [...CORE.map((name) => `core/${name}`), "python/bindings"],
  [...LIBRARY, "cli/call", "cli/report", "cli/threads", "cli/commands", "cli"],
  [...LIBRARY, ...PAGE.map((name) => `web/${name}`), "web"],
];

/** @param {string} file */
function folderOf(file) {
  return file.startsWith("core/") ? file.split("/", 2).join("/") : path.posix.dirname(file);
}

/**
 * @param {readonly string[]} stack
 * @param {string} folder
 */
function placeIn(stack, folder) {
  const isFeature = /^web\/[^/]+$/.test(folder) && !stack.includes(folder);
  return stack.indexOf(isFeature ? "web/*" : folder);
}

/**
 * The files of the project that this one includes or imports, at once or on demand.
 * @param {string} file
 * @param {string} text
 */
function usesOf(file, text) {
  if (/\.[ch]pp$/.test(file)) {
    return [...text.matchAll(/^#include "(\w+\/.+)"/gm)].map(([, header]) => `core/${header}`);
  }
  return [...text.matchAll(/(?:from|import)[ (]\s*"(\.[^"]+\.(?:tsx?|css))"/g)].map(
    ([, used = ""]) => path.posix.join(path.posix.dirname(file), used),
  );
}

/**
 * A sentence for each use against the order.
 * @param {string} file From the root of the repository.
 * @param {string} text
 */
export function findLayerFaults(file, text) {
  const own = folderOf(file);
  const stack = STACKS.find((folders) => placeIn(folders, own) >= 0);
  if (!stack) {
    return [`${own} has no place in the order of tools/steps/layers.js`];
  }
  const isAllowed = (/** @type {string} */ folder) =>
    folder === own || (placeIn(stack, folder) >= 0 && placeIn(stack, folder) < placeIn(stack, own));
  return usesOf(file, text)
    .filter((used) => !isAllowed(folderOf(used)))
    .map((used) => `${file} uses ${used}, which does not lie above it`);
}

export function checkLayers() {
  const faults = ["core", "wasm", "python/bindings", "workspace", "cli", "web"]
    .flatMap((top) =>
      fs
        .readdirSync(inRoot(top), { recursive: true, encoding: "utf8" })
        .map((file) => `${top}/${file}`),
    )
    .filter((file) => /\.([ch]pp|tsx?)$/.test(file))
    .flatMap((file) => findLayerFaults(file, fs.readFileSync(inRoot(file), "utf8")));
  if (faults.length > 0) {
    throw new Failure([...new Set(faults)].join("\n"));
  }
}
