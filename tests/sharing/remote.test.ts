import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { atAddresses, fetchRemotes } from "../../workspace/sharing/remote.ts";

const snapshot = { model: { name: "m.ulp", content: new Blob(["abc"]) }, columns: [] };
/** The first example of FIPS 180. */
const HASH_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

async function hostedBy(answer: (response: http.ServerResponse) => void) {
  const server = http.createServer((_, response) => answer(response)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return atAddresses(snapshot, [`http://127.0.0.1:${(server.address() as AddressInfo).port}/m`]);
}

test.each(["abc", "\ufeffabc"])("a file is fetched if it has its hash (%#)", async (text) => {
  const partial = await hostedBy((response) => response.end(text));
  expect(partial.model.content).toMatchObject({ size: 3, sha256: HASH_OF_ABC });
  const { model } = await fetchRemotes(partial);
  expect([model.content.size, await model.content.text()]).toEqual([3, "abc"]);
});

test.each<[string, (response: http.ServerResponse) => void]>([
  ["its hash differs", (response) => response.end("abd")],
  ["its size differs", (response) => response.end("ab")],
  ["the host answered 404", (response) => response.writeHead(404).end("abc")],
  ["could not be fetched", (response) => response.destroy()],
])("a fetch is refused because %s", async (reason, answer) => {
  await expect(fetchRemotes(await hostedBy(answer))).rejects.toThrow(reason);
});

test("a file that never ends is read no further than its size", async () => {
  const partial = await hostedBy((response) => response.write("abc".repeat(100)));
  await expect(fetchRemotes(partial)).rejects.toThrow("its size differs");
});

test("files past the limit are refused with no request", async () => {
  let requests = 0;
  const partial = await hostedBy((response) => response.end(String(++requests)));
  Object.assign(partial.model.content, { size: 2 ** 31 });
  await expect(fetchRemotes(partial)).rejects.toThrow("take 2 GiB, and the limit is 1 GiB");
  expect(requests).toBe(0);
});
