// npm runs this when it packs the package, when it installs it from a git address or a folder, and
// also after `npm install` in a clone. Only the first two need dist/. In the last, a build would
// take minutes unasked, and the build itself runs `npm ci`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { inRoot, root } from "./support/paths.js";

const {
  npm_command: command = "",
  npm_config_local_prefix: project = root,
  npm_config_ignore_scripts: ignoresScripts,
} = process.env;

const isPacked = ["pack", "publish"].includes(command);
const isDependency = fs.realpathSync(project) !== fs.realpathSync(root);

// npm 10 runs this script even when it is told to ignore scripts.
if ((isPacked || isDependency) && ignoresScripts !== "true") {
  const build = spawnSync(process.execPath, [inRoot("tools/tasks.js"), "build"], {
    stdio: "inherit",
  });
  process.exitCode = build.status ?? 1;
}
