import type { Engine, Run, Tensor } from "../../api/types.ts";
import { grouped } from "../../wording/counts.ts";
import { nodeText } from "../../wording/model.ts";
import { elementCount, positionText, shapeText } from "../../wording/shapes.ts";
import type { Subject } from "../subject.ts";

const ELEMENTS_SHOWN = 32;

interface InputOptions {
  readonly inputs?: string;
  readonly seed: number;
}

function describeInputs({ model }: Subject, run: Run, options: InputOptions): string {
  if (model.inputs.length === 0) {
    return "none, the model takes no arguments";
  }
  return {
    given: `read from ${options.inputs}`,
    stored: "the arguments stored in the model",
    random: `made up (random, seed ${options.seed}), as the model stores none; see --inputs`,
  }[run.inputSource];
}

/** Every flag but `inexact`, which is everywhere, comes with the first node that raised it. */
function describeFlags({ model }: Subject, run: Run): string[] {
  const firstPlaces = run.flags.flatMap((flag) => {
    const first = run.nodeFlags.find((entry) => entry.flags.includes(flag));
    return first && flag !== "inexact"
      ? [`        ${flag} first at ${nodeText(model.nodes, first.node)}`]
      : [];
  });
  return [`Flags:  ${run.flags.join(", ") || "none"}`, ...firstPlaces];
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

export function describeRun(subject: Subject, run: Run, options: InputOptions): string[] {
  const { engine, model, plan } = subject;
  const outputs = run.outputs.flatMap((tensor, index) => {
    const node = nodeText(model.nodes, model.outputs[index] ?? "?");
    const type = `${engine.typeName(tensor.dtype)} ${shapeText(tensor.shape)}`;
    return ["", `Output ${index}: ${node}, ${type}`, ...describeElements(engine, tensor)];
  });
  return [
    `Plan:   ${plan}`,
    `Inputs: ${describeInputs(subject, run, options)}`,
    ...describeFlags(subject, run),
    ...outputs,
  ];
}
