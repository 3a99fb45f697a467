import { type MediaRequest, makeInputs } from "../../workspace/media/index.ts";
import { accepted, engine, nested } from "../api/results.ts";
import { type Graph, node, onnx } from "../fixtures/onnx.ts";

export type Inputs = NonNullable<Graph["inputs"]>;
export type Files = Record<string, string | Uint8Array | object>;

function attempt(inputs: Inputs, contents: Files, request: MediaRequest = {}) {
  const model = engine.load(
    onnx({ inputs, nodes: [node(`y = Identity ${Object.keys(inputs)[0]}`)] }),
  );
  const files = Object.entries(contents).map(([path, content]) => ({
    path,
    bytes:
      content instanceof Uint8Array
        ? content
        : Buffer.from(typeof content === "string" ? content : JSON.stringify(content)),
  }));
  return { model, outcome: makeInputs(engine, model, { files, ...request }) };
}

/** The tensors that are made for these inputs, once the core has taken them. */
export async function make(inputs: Inputs, contents: Files, request: MediaRequest = {}) {
  const { model, outcome } = attempt(inputs, contents, request);
  const made = accepted(await outcome);
  const { samples, inputSource } = accepted(model.prepare({ inputs: made.inputs }));
  const tensors = made.inputs.flatMap(({ bytes }) => accepted(engine.readTensors(bytes)).tensors);
  return {
    ...made,
    samples,
    inputSource,
    said: made.diagnostics.map(({ severity, message }) => `${severity}: ${message}`).join("\n"),
    shapes: Object.fromEntries(tensors.map(({ name, shape }) => [name, shape])),
    /** Of a float input. */
    floats: (wanted: string) => [
      ...new Float32Array(tensors.find(({ name }) => name === wanted)?.data.slice().buffer ?? []),
    ],
    get values() {
      return Object.fromEntries(tensors.map((tensor) => [tensor.name, nested(tensor)]));
    },
  };
}

export async function refusalOf(inputs: Inputs, contents: Files, request: MediaRequest = {}) {
  const outcome = await attempt(inputs, contents, request).outcome;
  return outcome.ok ? null : outcome.diagnostics[0];
}
