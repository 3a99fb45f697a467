import { wrap } from "comlink";
import type { Recogniser } from "../opening/readFiles.ts";
import { Connection, type Link } from "./connection.ts";
import type { Service } from "./service.ts";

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

function startWorker(): Link<Service> {
  return linkTo(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
}

/** Checks and runs models, which may take long. */
export const runner = new Connection(startWorker);

/** Runs a model as far as one node, so that inspecting never waits for a search for a cause. */
export const prober = new Connection(startWorker);

/** Answers quick questions, so that scrolling and menus never wait for a run. */
export const assistant = new Connection(startWorker);

export const recogniser: Recogniser = {
  recognise: (file) => assistant.call((core) => core.recognise(file)),
  externalFiles: (model) => assistant.call((core) => core.externalFiles(model)),
};
