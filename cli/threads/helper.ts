// The program of a worker thread: it opens the model again, and takes its share of the plans.
import { once } from "node:events";
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { ArgumentError, createEngine } from "../../wasm/api/index.ts";
import type { Outcome, ReferenceRun } from "../../wasm/api/types.ts";
import { DiskFile } from "../call/disk-file.ts";
import { takeShare } from "./share.ts";
import type { Answer, Brief } from "./team.ts";

async function help(port: NonNullable<typeof parentPort>, brief: Brief): Promise<Answer> {
  const { loadedFrom, options, board, sharesReference } = brief;
  DiskFile.revive([loadedFrom, options, board.settings]);
  let reference: Outcome<ReferenceRun> | undefined;
  const post = {
    peek() {
      reference ??= receiveMessageOnPort(port)?.message;
      return reference;
    },
    wait: async () => post.peek() ?? (await once(port, "message"))[0],
  };
  try {
    const study = (await createEngine()).load(...loadedFrom).study(options);
    return { parts: await takeShare(study, board, sharesReference ? post : null) };
  } catch (error) {
    // An error's class does not survive the way to another thread.
    if (error instanceof ArgumentError) {
      return { usageError: error.message };
    }
    throw error;
  }
}

parentPort?.postMessage(await help(parentPort, workerData));
