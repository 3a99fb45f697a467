import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";
import { folderWith } from "./harness.ts";

const read = (file: string) => fs.readFileSync(inRoot(file), "utf8");
const { prepare } = JSON.parse(read("package.json")).scripts;

test("npm builds once to pack or to install from git, and never for an install in a clone", () => {
  // The real script and the real npm, around a build that only leaves a mark.
  const folder = folderWith({
    "clone/package.json": JSON.stringify({
      name: "ulpscope",
      version: "1.0.0",
      type: "module",
      scripts: { prepare },
    }),
    "clone/tools/prepare.js": read("tools/prepare.js"),
    "clone/tools/support/paths.js": read("tools/support/paths.js"),
    "clone/tools/tasks.js": `import fs from "node:fs"; fs.appendFileSync(process.env.BUILDS, "+");`,
    "user/package.json": "{}",
  });
  function buildsOf(place: string, program: string, ...args: string[]): number {
    fs.writeFileSync(folder.path("builds"), "");
    const npm = { npm_config_offline: "true", npm_config_cache: folder.path("cache") };
    const env = {
      PATH: process.env.PATH,
      HOME: folder.path("."),
      BUILDS: folder.path("builds"),
      ...npm,
    };
    execFileSync(program, args, { cwd: folder.path(place), env, stdio: "pipe" });
    return folder.read("builds").length;
  }
  expect(buildsOf("clone", "npm", "install")).toBe(0);
  expect(buildsOf("clone", "npm", "ci")).toBe(0);

  buildsOf("clone", "git", "init");
  buildsOf("clone", "git", "add", ".");
  buildsOf(
    "clone",
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.org",
    "commit",
    "-m",
    "Start",
  );
  expect(buildsOf("user", "npm", "install", `git+${pathToFileURL(folder.path("clone"))}`)).toBe(1);
  expect(buildsOf("clone", "npm", "pack")).toBe(1);
});
