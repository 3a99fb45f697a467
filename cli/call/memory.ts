// Caps on the process's memory. Left to reach one, the core would be killed, or starve Node itself.
import fs from "node:fs";
import { setFlagsFromString } from "node:v8";
import { plainError } from "../../workspace/wording/model.ts";
import { Refused } from "./answer.ts";

/** What Node takes before there is any engine. */
const NODE_BYTES = 256 * 2 ** 20;
/** The rest is for the results, which are copied out of an engine. */
const SHARE_FOR_ENGINES = 0.7;
const LEAST_BYTES = 32 * 2 ** 20;
const MOST_BYTES = 2 ** 32;
const PAGE_BYTES = 2 ** 16;

/** As `ulimit` sets it, in bytes. Only Linux holds a process to these. */
function softLimit(name: "data size" | "address space"): number {
  const table = fs.existsSync("/proc/self/limits") && fs.readFileSync("/proc/self/limits", "utf8");
  return Number(new RegExp(`^Max ${name} +(\\d+)`, "m").exec(table || "")?.[1] ?? Infinity);
}

/** For all engines together, under a container's cap or `ulimit -d`. */
export function bytesForEngines(): number {
  const cap = Math.min(process.constrainedMemory() || Infinity, softLimit("data size"));
  return Math.max(SHARE_FOR_ENGINES * (cap - NODE_BYTES), LEAST_BYTES);
}

/** Each engine reserves 10 GiB of addresses, however little memory it uses. */
export const areAddressesCapped = () => softLimit("address space") < Infinity;

function requireAddresses(): void {
  try {
    new WebAssembly.Memory({ initial: 1 });
  } catch {
    const message = "WebAssembly reserves 10 GiB of addresses, which `ulimit -v` does not allow";
    const fix = "set NODE_OPTIONS=--disable-wasm-trap-handler, or raise that limit";
    throw new Refused([], [{ ...plainError("out-of-memory", message), file: "ulpscope", fix }]);
  }
}

/** An engine that may not grow drops what it has cached, and then names what does not fit. */
export function keepWithinCaps(): void {
  const bytes = bytesForEngines();
  if (bytes < MOST_BYTES) {
    setFlagsFromString(`--wasm-max-mem-pages=${Math.floor(bytes / PAGE_BYTES)}`);
  }
  if (areAddressesCapped()) {
    requireAddresses();
  }
}
