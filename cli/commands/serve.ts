import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Answer } from "../call/answer.ts";
import { systemReason } from "../call/disk-file.ts";
import { LOOPBACK, USUAL_PORT } from "../call/usual-address.ts";

const ANY_FREE_PORT = 0;
const PAGE_FOLDER = new URL("../web/", import.meta.url);

function pageListener(): http.RequestListener {
  // With `dev`, files are looked up for each request, so a rebuild needs no restart.
  const options = { dev: true, etag: true, brotli: true, gzip: true };
  const sendFile = sirv(fileURLToPath(PAGE_FOLDER), options);
  return (request, response) => {
    if (request.method !== "GET" && request.method !== "HEAD") {
      response.writeHead(405, { Allow: "GET, HEAD" }).end();
      return;
    }
    // The page asks for no ranges, and sirv throws on one that ends before it starts.
    delete request.headers.range;
    sendFile(request, response);
  };
}

async function listen(port: number): Promise<http.Server> {
  const server = http.createServer(pageListener());
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    throw new ArgumentError(`cannot listen on port ${port}: ${systemReason(error)}`);
  }
  return server;
}

/** Answers once the server listens. The server then keeps the process alive. */
export async function serve(options: { readonly port?: number }): Promise<Answer> {
  if (!fs.existsSync(new URL("index.html", PAGE_FOLDER))) {
    throw new ArgumentError("the playground is not built: run `npm run build`");
  }
  const server =
    options.port === undefined
      ? await listen(USUAL_PORT).catch(() => listen(ANY_FREE_PORT))
      : await listen(options.port);
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  return {
    ok: true,
    json: () => ({ url }),
    text: () => [`The playground is at ${url}`, "Press Ctrl+C to stop."],
  };
}
