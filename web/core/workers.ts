import { wrap } from "comlink";
import type { Recogniser } from "../opening/readFiles.ts";
import { Connection, type Link } from "./connection.ts";
import type { Service } from "./service.ts";

function startWorker(): Link<Service> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return {
    service: wrap<Service>(worker),
    failure: new Promise((_, reject) => {
      worker.addEventListener("error", (event) => {
        reject(new Error(event.message || "the worker could not be loaded"));
      });
    }),
    stop: () => worker.terminate(),
  };
}

/** Checks and runs models, which may take long. */
export const runner = new Connection(startWorker);

/** Answers quick questions, so that scrolling and menus never wait for a run. */
export const assistant = new Connection(startWorker);

export const recogniser: Recogniser = {
  recognise: (file) => assistant.call((core) => core.recognise(file)),
  externalFiles: (model) => assistant.call((core) => core.externalFiles(model)),
};
