import path from "node:path";
import { fileURLToPath } from "node:url";

/** The root of the repository. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} relative A path from the root of the repository. */
export function inRoot(relative) {
  return path.join(root, relative);
}
