// The files that the core writes an ONNX model into.
import type { NewCoreFile, OnnxRequest, TaskOptions } from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkedText } from "./boundary.ts";
import { coreFile, failureOf } from "./files.ts";
import type { ByteSink, FileContent, GivenFile, OnnxOptions } from "./types.ts";

interface Destination {
  readonly bytes: FileContent;
  readonly append: ByteSink["append"];
}

function inMemory(length: number): Destination {
  const bytes = new Uint8Array(length);
  let end = 0;
  return {
    bytes,
    append(more) {
      bytes.set(more, end);
      end += more.length;
    },
  };
}

function inSink(sink: ByteSink, length: number): Destination {
  return {
    bytes: { length, read: (target, offset) => sink.read(target, offset) },
    append: (more) => sink.append(more),
  };
}

/** `written` fills as the core works. */
export function onnxRequest(
  options: OnnxOptions,
  task: TaskOptions,
): { readonly request: OnnxRequest; readonly written: readonly GivenFile[] } {
  const { name = "model.onnx", mostBytesInOneFile } = options;
  if (/^$|[/\\]/.test(checkedText(name, "the name"))) {
    throw new ArgumentError(`the name is that of a file, with no folder, and not "${name}"`);
  }
  const written: GivenFile[] = [];

  function create(path: string, length: number): NewCoreFile {
    let file = inMemory(0);
    const failure = failureOf(() => {
      file = options.create ? inSink(options.create(path, length), length) : inMemory(length);
    });
    written.push({ path, bytes: file.bytes });
    return {
      ...coreFile(file.bytes, path),
      append: (bytes) => failure ?? failureOf(() => file.append(bytes)),
    };
  }
  const request = {
    ...task,
    name,
    mostBytesInOneFile,
    create: options.dryRun ? undefined : create,
  };
  return { request, written };
}
