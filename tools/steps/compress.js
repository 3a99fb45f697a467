import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { inRoot } from "../support/paths.js";

const PAGE = inRoot("dist/web");
/** Brotli takes some seconds over the WebAssembly module, and most builds leave that as it was. */
const CACHE = inRoot("build/compressed");

/** @type {Record<string, (bytes: Buffer) => Promise<Buffer>>} */
const COMPRESSORS = {
  br: (bytes) => promisify(zlib.brotliCompress)(bytes),
  gz: (bytes) => promisify(zlib.gzip)(bytes, { level: zlib.constants.Z_BEST_COMPRESSION }),
};

/** Writes a .br and a .gz file beside each file of the page, for the hosts that can use them. */
export async function compressPage() {
  fs.mkdirSync(CACHE, { recursive: true });
  const unused = new Set(fs.readdirSync(CACHE));
  const files = fs.readdirSync(PAGE, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => /\.(html|css|js|svg|wasm)$/.test(name))) {
    const bytes = fs.readFileSync(path.join(PAGE, file));
    const hash = createHash("sha256").update(bytes).digest("hex");
    for (const [suffix, compress] of Object.entries(COMPRESSORS)) {
      const cached = path.join(CACHE, `${hash}.${suffix}`);
      if (!fs.existsSync(cached)) {
        // Renamed once whole, so that an interrupted build leaves no cut-off file to be reused.
        fs.writeFileSync(`${cached}.part`, await compress(bytes));
        fs.renameSync(`${cached}.part`, cached);
      }
      fs.copyFileSync(cached, path.join(PAGE, `${file}.${suffix}`));
      unused.delete(path.basename(cached));
    }
  }
  for (const stale of unused) {
    fs.rmSync(path.join(CACHE, stale), { force: true });
  }
}
