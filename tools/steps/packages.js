import fs from "node:fs";
import { inRoot } from "../support/paths.js";
import { run } from "../support/programs.js";
import { step } from "../support/progress.js";

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>} Packages by their folder.
 */
function readPackages(lockFile) {
  return JSON.parse(fs.readFileSync(inRoot(lockFile), "utf8")).packages;
}

function arePackagesInstalled() {
  // npm writes this record last, so an interrupted install leaves none.
  const record = "node_modules/.package-lock.json";
  if (!fs.existsSync(inRoot(record))) {
    return false;
  }
  const installed = readPackages(record);
  return Object.entries(readPackages("package-lock.json"))
    .filter(([folder, wanted]) => folder !== "" && !wanted.optional)
    .every(([folder, wanted]) => installed[folder]?.version === wanted.version);
}

export async function installPackages() {
  if (!arePackagesInstalled()) {
    await step("Installing the npm packages", () => {
      // The package's own `prepare` script would start this build a second time.
      const quietly = ["--ignore-scripts", "--no-audit", "--no-fund"];
      return run("npm", ["ci", "--include=dev", "--include=optional", ...quietly]);
    });
  }
}
