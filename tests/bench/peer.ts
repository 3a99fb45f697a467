// onnxruntime-web's WebAssembly back end, on one thread.
import * as ort from "onnxruntime-web";
import type { NamedTensor } from "../../wasm/api/types.ts";
import type { Work } from "./timing.ts";

ort.env.wasm.numThreads = 1;
ort.env.logLevel = "error";

export const PEER = `onnxruntime-web ${ort.env.versions.web}`;

function peerTensor({ dtype, shape, data }: NamedTensor): ort.Tensor {
  const { buffer } = data.slice();
  if (dtype === "float32") {
    return new ort.Tensor(new Float32Array(buffer), shape);
  }
  if (typeof dtype === "object" && dtype.kind === "integer" && dtype.width >= 32) {
    return dtype.width === 32
      ? new ort.Tensor(new Int32Array(buffer), shape)
      : new ort.Tensor(new BigInt64Array(buffer), shape);
  }
  throw new Error("The benchmark takes models whose inputs are float32, int32 or int64.");
}

/** One run of the model, with its session made and optimised beforehand. */
export async function peerRun(model: Uint8Array, inputs: readonly NamedTensor[]): Promise<Work> {
  const options = { executionProviders: ["wasm"], logSeverityLevel: 3 } as const;
  const session = await ort.InferenceSession.create(model, options);
  const feeds = Object.fromEntries(inputs.map((input) => [input.name, peerTensor(input)]));
  return () => session.run(feeds);
}
