import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { runTool } from "../steps/toolchain.js";
import { inRoot } from "../support/paths.js";
import { step } from "../support/progress.js";

const WRITER = inRoot("tools/node-tests/write.py");
const CACHE = path.join(
  process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"),
  "ulpscope",
);

/**
 * The folder with the node tests of this release of `onnx`, which is installed only to write them.
 * @param {string} release
 */
export async function cachedTests(release) {
  const writer = createHash("sha256").update(fs.readFileSync(WRITER)).digest("hex").slice(0, 8);
  const folder = path.join(CACHE, `node-tests-${release}-${writer}`);
  if (fs.existsSync(folder)) {
    return folder;
  }
  await step(
    `Getting the node tests of onnx ${release} from PyPI into ${CACHE} (once)`,
    async () => {
      fs.mkdirSync(CACHE, { recursive: true });
      const scratch = fs.mkdtempSync(path.join(CACHE, "unfinished-"));
      const [packages, tests] = [path.join(scratch, "packages"), path.join(scratch, "tests")];
      try {
        const install = [
          "install",
          "--quiet",
          "--no-compile",
          "--root-user-action=ignore",
          "--target",
          packages,
        ];
        await runTool("python", ["-m", "pip", ...install, `onnx==${release}`, "pillow"]);
        await runTool("python", [WRITER, tests], { env: { ...process.env, PYTHONPATH: packages } });
        // Only a whole folder gets the name, so an interrupted run is done again.
        fs.renameSync(tests, folder);
      } finally {
        fs.rmSync(scratch, { recursive: true });
      }
    },
  );
  return folder;
}
