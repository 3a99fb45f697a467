import { wrap } from "comlink";
import coreUrl from "../../dist/core/ulpscope.wasm?url";
import { Connection, type Link } from "./connection.ts";
import type { Workers } from "./evaluate.ts";
import type { Service } from "./service.ts";

const MOST_RUNNERS = 4;
/** In GiB, for a browser that does not tell. */
const USUAL_MEMORY = 4;
const SHARE_OF_MEMORY = 1 / 4;

/** `Service` must have only asynchronous methods, as a worker's have when seen from the page. */
export function linkTo<Service>(worker: Worker): Link<Service> {
  return {
    service: wrap<Service>(worker) as Service,
    failure: new Promise((_, reject) => {
      worker.addEventListener("error", (event) => {
        reject(new Error(event.message || "the worker could not be loaded"));
      });
    }),
    stop: () => worker.terminate(),
  };
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Not streamed, since that would need every host to know the type of a .wasm file. */
async function compileCore(): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(coreUrl);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch {
    compiled = undefined;
    throw new Error("it could not be downloaded or compiled");
  }
}

function startWorker(): Link<Service> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const link = linkTo<Service>(worker);
  compiled ??= compileCore();
  const failure = compiled.then((module) => {
    worker.postMessage(module);
    return link.failure;
  });
  return { ...link, failure };
}

/** Checks and runs models, which may take long. */
export const runner = new Connection(startWorker);

const { hardwareConcurrency, deviceMemory = USUAL_MEMORY } = navigator as Navigator & {
  readonly deviceMemory?: number;
};
const furtherRunners = Array.from(
  { length: Math.min(hardwareConcurrency, MOST_RUNNERS) - 1 },
  () => new Connection(startWorker),
);

/** Those that run columns. Each starts only when it is first needed. */
export const columnWorkers: Workers = {
  runners: [runner, ...furtherRunners],
  budgetBytes: deviceMemory * SHARE_OF_MEMORY * 2 ** 30,
};

/** Runs a model as far as one node, so that inspecting never waits for a search for a cause. */
export const prober = new Connection(startWorker);

/** Searches for a fix, which may take minutes and must hold up nothing else. */
export const searcher = new Connection(startWorker);

/** Ranks layers, which may take as long. */
export const ranker = new Connection(startWorker);

/** Searches for the formats of weights, which takes longer still. */
export const sizer = new Connection(startWorker);

/** Answers quick questions, so that scrolling and menus never wait for a run. */
export const assistant = new Connection(startWorker);
