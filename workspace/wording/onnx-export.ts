// What is said of an ONNX model that has been written.
import type { OnnxExport } from "../../wasm/api/types.ts";
import { grouped } from "./counts.ts";

export interface SavedOnnx extends OnnxExport {
  /** The model, and then any external data. */
  readonly files: readonly { readonly path: string; readonly bytes: number }[];
}

/** "812 bytes", "45.2 MB". */
export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${grouped(bytes)} bytes` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function describeFiles({ files }: SavedOnnx): string {
  return files.map(({ path, bytes }) => `${path} (${fileSize(bytes)})`).join(" and ");
}

export function describeExport({ opset, originalOpset, isSampleRandom }: OnnxExport): string {
  const sample = isSampleRandom ? "a random sample" : "the first sample";
  const raised = opset > originalOpset ? ` Its opset rose from ${originalOpset} to ${opset}.` : "";
  return `Read back and run on ${sample}, it gives the plan's bits.${raised}`;
}
