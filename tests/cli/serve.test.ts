import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";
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

/** Unlike `fetch`, this sends the path as it is written, and leaves the body packed. */
async function request(url: URL, path: string, options: http.RequestOptions = {}) {
  const [response] = await once(http.request(url, { ...options, path }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test("only the built page is served", async () => {
  const url = await startServer();
  const outside = ["cli/main.js", "../package.json"];
  const climbs = [
    "/",
    "/../",
    "/..%2f",
    "/%2e%2e/",
    "/assets/../../",
    "/..\\",
    "/%252e%252e/",
    "//",
  ];
  const paths = climbs.flatMap((climb) => outside.map((file) => climb + file));
  for (const path of [...paths, "/assets/", "/index.html%00", "/%", encodeURI(PROGRAM)]) {
    expect([path, (await request(url, path)).status]).toEqual([path, 404]);
  }
  expect((await request(url, "/index.html", { method: "PUT" })).status).toBe(405);
});

test("a range that makes no sense does not end the server", async () => {
  const url = await startServer();
  const page = fs.readFileSync(inRoot("dist/web/index.html"));
  for (const range of ["bytes=9-2", "bytes=x", "bytes=0-1"]) {
    expect((await request(url, "/", { headers: { range } })).body).toEqual(page);
  }
});

test("files are sent compressed to a browser that takes that", async () => {
  const url = await startServer();
  const name = fs.readdirSync(inRoot("dist/web/assets")).find((file) => file.endsWith(".wasm"));
  const module = fs.readFileSync(inRoot(`dist/web/assets/${name}`));
  for (const [encoding, unpack] of Object.entries({ br: brotliDecompressSync, gzip: gunzipSync })) {
    const { headers, body } = await request(url, `/assets/${name}`, {
      headers: { "accept-encoding": encoding },
    });
    expect(headers).toMatchObject({
      "content-encoding": encoding,
      "content-type": "application/wasm",
    });
    expect(unpack(body).equals(module)).toBe(true);
  }
});

test("a port that is taken is reported", async () => {
  const { port } = await startServer();
  const { status, stderr } = folderWith({}).call("serve", "--port", port);
  expect(status).toBe(2);
  expect(stderr).toContain(`cannot listen on port ${port}: address already in use`);
});
