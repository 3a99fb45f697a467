import type { Engine, InputReport, Run, Tensor } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import { describeInputs } from "../../workspace/wording/inputs.ts";
import { nodeText } from "../../workspace/wording/model.ts";
import { elementCount, positionText, shapeText } from "../../workspace/wording/shapes.ts";
import type { Subject } from "../call/subject.ts";
import { describePlan } from "./plans.ts";

const ELEMENTS_SHOWN = 32;
const INPUTS_SHOWN = 8;

interface RunFlags {
  readonly seed: number;
  readonly output?: string;
}

/** Where each input came from matters once there is more than one way that it could have. */
export function describeInputLines(subject: Subject, report: InputReport, seed: number): string[] {
  const { inputs, inputSource } = report;
  if (inputs.length === 0) {
    return ["Inputs: none, the model takes no arguments"];
  }
  const paths = subject.files.slice(1).map(({ path }) => path);
  const isEvident = inputSource === "stored" || (inputSource === "given" && inputs.length === 1);
  const lines = (isEvident ? [] : inputs).map(
    ({ name, typeName, shape, detail }) => `${name}: ${typeName} ${shapeText(shape)}, ${detail}`,
  );
  const rest = lines.length > INPUTS_SHOWN ? [`... and ${lines.length - INPUTS_SHOWN} more`] : [];
  return [
    `Inputs: ${describeInputs(report, paths, seed)}`,
    ...[...lines.slice(0, INPUTS_SHOWN), ...rest].map((line) => `        ${line}`),
  ];
}

/** A whole run, or the values of chosen nodes, which come without flags. */
export interface Computed extends InputReport, Partial<Pick<Run, "flags" | "nodeFlags">> {
  readonly outputs: Run["outputs"];
  readonly names: readonly string[];
}

/** Every flag but `inexact`, which is everywhere, comes with the first node that raised it. */
function describeFlags({ model }: Subject, { flags, nodeFlags }: Computed): string[] {
  if (!flags) {
    return [];
  }
  const firstPlaces = flags.flatMap((flag) => {
    const first = nodeFlags?.find((entry) => entry.flags.includes(flag));
    return first && flag !== "inexact"
      ? [`        ${flag} first at ${nodeText(model.nodes, first.node)}`]
      : [];
  });
  return [`Flags:  ${flags.join(", ") || "none"}`, ...firstPlaces];
}

function describeElements(engine: Engine, tensor: Tensor): string[] {
  const total = elementCount(tensor.shape);
  const count = Math.min(total, ELEMENTS_SHOWN);
  const words = engine.words(tensor, { count });
  const decimals = engine.decimals(tensor, { count });
  const positions = words.map((_, index) => positionText(tensor.shape, index));
  const width = Math.max(...positions.map((position) => position.length));
  const rows = positions.map(
    (position, index) => `  ${position.padEnd(width)}  ${words[index]}  ${decimals[index]}`,
  );
  const rest = `  ... and ${grouped(total - count)} more, which --json prints`;
  return total > count ? [...rows, rest] : rows;
}

export function describeRun(subject: Subject, run: Computed, options: RunFlags): string[] {
  const { engine, model, plan } = subject;
  const outputs = run.outputs.flatMap((tensor, index) => {
    const asked = model.nodes.find(({ name }) => String(name) === run.names[index]);
    const heading = run.flags
      ? `Output ${index}: ${nodeText(model.nodes, model.outputs[index] ?? "?")}`
      : `Value of ${nodeText(model.nodes, asked?.name ?? "?")}`;
    const type = `${engine.typeName(tensor.dtype)} ${shapeText(tensor.shape)}`;
    const elements = options.output ? [] : describeElements(engine, tensor);
    return ["", `${heading}, ${type}`, ...elements];
  });
  return [
    `Plan:   ${describePlan(engine, plan)}`,
    ...describeInputLines(subject, run, options.seed),
    ...describeFlags(subject, run),
    ...outputs,
    ...(options.output ? ["", `Wrote ${options.output}`] : []),
  ];
}
