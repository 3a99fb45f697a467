// Saving a model with a plan written into it.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { ByteSink, Outcome } from "../../wasm/api/types.ts";
import {
  describeExport,
  describeFiles,
  type SavedOnnx,
} from "../../workspace/wording/onnx-export.ts";
import { systemReason } from "./disk-file.ts";
import { requireUnread, writeWhole } from "./files.ts";
import type { Subject } from "./subject.ts";

/** A file until it is confirmed. It has no name, so however the process ends, nothing is left. */
class Draft implements ByteSink {
  readonly path: string;
  readonly length: number;
  readonly #descriptor: number;

  constructor(target: string, length: number) {
    this.path = target;
    this.length = length;
    this.#descriptor = this.#attempt(() => {
      // The system's own folder may be in memory, and serves only for a pipe or a device.
      const isFile = fs.statSync(target, { throwIfNoEntry: false })?.isFile() ?? true;
      const name = path.join(isFile ? path.dirname(target) : os.tmpdir(), `.${randomUUID()}`);
      const descriptor = fs.openSync(name, "wx+", 0o600);
      fs.unlinkSync(name);
      return descriptor;
    });
  }

  append(bytes: Uint8Array): void {
    this.#attempt(() => fs.writeFileSync(this.#descriptor, bytes));
  }

  read(target: Uint8Array, position: number): void {
    fs.readSync(this.#descriptor, target, { position });
  }

  contents(): AsyncIterable<Uint8Array> {
    return fs.createReadStream("", { fd: this.#descriptor, start: 0, highWaterMark: 2 ** 22 });
  }

  #attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new ArgumentError(`cannot write ${this.path}: ${systemReason(error)}`);
    }
  }
}

/** The model and any external data beside it end up whole, or stay as they were. */
export async function saveOnnx(
  { model, given }: Subject,
  plan: string,
  output: string,
): Promise<Outcome<SavedOnnx>> {
  const drafts: Draft[] = [];
  const outcome = model.exportOnnx({
    ...given,
    plan,
    name: path.basename(output),
    create(name, length) {
      const target = drafts.length === 0 ? output : path.join(path.dirname(output), name);
      requireUnread(target);
      const draft = new Draft(target, length);
      drafts.push(draft);
      return draft;
    },
  });
  const [graph, weights] = drafts;
  if (outcome.ok && graph) {
    await writeWhole(output, graph.contents(), async () => {
      await (weights && writeWhole(weights.path, weights.contents()));
    });
  }
  const files = drafts.map((draft) => ({ path: draft.path, bytes: draft.length }));
  return outcome.ok ? { ...outcome, files } : outcome;
}

export function describeSaved(saved: SavedOnnx): string[] {
  return [`Wrote ${describeFiles(saved)}`, describeExport(saved)];
}

export function savedAsJson({ files, opset, originalOpset }: SavedOnnx): object {
  return { files, opset, original_opset: originalOpset };
}
