import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, PROGRAM } from "./harness.ts";

/** With no command, as `serve` is the default. */
async function startServer(): Promise<URL> {
  const server = spawn(process.execPath, [PROGRAM, "--port", "0", "--json"]);
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, "data");
  return new URL(JSON.parse(String(line)).url);
}

test("the page is served on the loopback address", async () => {
  const url = await startServer();
  expect(url.hostname).toBe("127.0.0.1");
  expect(await (await fetch(url)).text()).toContain("<title>ulpscope</title>");
});

test("only the built page is served", async () => {
  const url = await startServer();
  for (const path of ["package.json", "..%2fcli%2fmain.js", "..%2f..%2fpackage.json"]) {
    expect((await fetch(url + path)).status).toBe(404);
  }
});

test("a port that is taken is reported", async () => {
  const { port } = await startServer();
  const { status, stderr } = folderWith({}).call("serve", "--port", port);
  expect(status).toBe(2);
  expect(stderr).toContain(`cannot listen on port ${port}: address already in use`);
});
