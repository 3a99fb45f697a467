import attentionOverflow from "../../examples/attention-overflow.json?raw";
import { type Column, columnOf } from "./columns.ts";

export interface Example {
  /** That of its file in examples/. Links hold it, so neither it nor the file ever changes. */
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  /** The name of the file that holds its inputs. */
  readonly inputs?: string;
  /** Its columns, where the usual ones would hide what it shows. */
  readonly columns?: readonly Column[];
}

/** The page opens on this one, so it alone is part of the first download. */
export const FIRST_EXAMPLE = { name: "attention-overflow.json", text: attentionOverflow };

const LOADERS = import.meta.glob<string>(["../../examples/*", "!**/attention-overflow.json"], {
  query: "?raw",
  import: "default",
});

export async function exampleText(name: string): Promise<string | undefined> {
  return name === FIRST_EXAMPLE.name ? FIRST_EXAMPLE.text : LOADERS[`../../examples/${name}`]?.();
}

export const EXAMPLES: readonly Example[] = [
  {
    name: FIRST_EXAMPLE.name,
    title: "Attention that overflows",
    summary: "Queries and keys fit float16, but their products do not.",
  },
  {
    name: "digits.json",
    title: "Handwritten digits",
    summary: "A trained classifier on 100 images of the UCI set by Alpaydin and Kaynak.",
    inputs: "digits.inputs.json",
  },
  {
    name: "training-step.mlir",
    title: "A training step",
    summary: "StableHLO from JAX. Small updates are lost in narrow weights.",
    inputs: "training-step.inputs.json",
  },
  {
    name: "rmsnorm-outlier.json",
    title: "RMSNorm with an outlier",
    summary: "One activation is 300, and its square overflows float16.",
  },
  {
    name: "attention.json",
    title: "Attention in range",
    summary: "Nothing overflows, and each format keeps the digits it can.",
  },
  {
    name: "stalled-sum.json",
    title: "A sum that stalls",
    summary: "Adds up 10 to 10,000 ones. Add a column of plain bfloat16 to see it stop.",
  },
  {
    name: "gradient-descent.ulp",
    title: "Gradient descent that stalls",
    summary: "A formula with sliders. In bfloat16 the steps become too small to count.",
    columns: [
      ...["float32", "float16", "bfloat16"].map(columnOf),
      { ...columnOf("bfloat16,round=stochastic,seed=0"), title: "bfloat16, stochastic" },
    ],
  },
  {
    name: "mixed-precision.json",
    title: "Mixed precision",
    summary: "Two bfloat16 layers between casts, then a float32 softmax.",
  },
  {
    name: "three-mistakes.json",
    title: "Three mistakes",
    summary: "An invalid graph to fix in the source.",
  },
];
