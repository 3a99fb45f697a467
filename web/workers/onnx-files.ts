// An exported model goes piece by piece into blobs, which a browser may keep on its disk.
import type { ByteSink, Model, OnnxExport, OnnxOptions, Outcome } from "../../wasm/api/types.ts";
import type { HeldFile } from "../state/workbench.ts";
import { blobSource } from "./contents.ts";

type NamedBlob = Pick<HeldFile, "name" | "content">;

export type OnnxFiles = OnnxExport & { readonly files: readonly NamedBlob[] };

class BlobSink implements ByteSink {
  readonly #name: string;
  readonly #pieces: Blob[] = [];
  #whole: NamedBlob | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  append(bytes: Uint8Array): void {
    this.#pieces.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  }

  read(target: Uint8Array, offset: number): void {
    const failure = `the browser has no room for ${this.#name}. Export it on the command line`;
    blobSource(this.file(), failure).read(target, offset);
  }

  /** Once all of it has been appended. */
  file(): NamedBlob {
    this.#whole ??= { name: this.#name, content: new Blob(this.#pieces) };
    return this.#whole;
  }
}

export function onnxInBlobs(model: Model, options: OnnxOptions): Outcome<OnnxFiles> {
  const sinks: BlobSink[] = [];
  function create(name: string): ByteSink {
    const sink = new BlobSink(name);
    sinks.push(sink);
    return sink;
  }
  const outcome = model.exportOnnx({ ...options, create });
  return outcome.ok ? { ...outcome, files: sinks.map((sink) => sink.file()) } : outcome;
}
