import attentionOverflow from "../../examples/attention-overflow.json?raw";

type Loader = () => Promise<{ readonly default: string }>;

export interface Example {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly model: Loader;
  readonly inputs?: Loader;
}

/** The page opens on this one, so it alone is part of the first download. */
export const FIRST_EXAMPLE = { name: "attention-overflow.json", text: attentionOverflow };

export const EXAMPLES: readonly Example[] = [
  {
    name: FIRST_EXAMPLE.name,
    title: "Attention that overflows",
    summary: "Queries and keys fit float16, but their products do not.",
    model: async () => ({ default: FIRST_EXAMPLE.text }),
  },
  {
    name: "digits.json",
    title: "Handwritten digits",
    summary: "A trained classifier on 100 images of the UCI set by Alpaydin and Kaynak.",
    model: () => import("../../examples/digits.json?raw"),
    inputs: () => import("../../examples/digits.inputs.json?raw"),
  },
  {
    name: "training-step.mlir",
    title: "A training step",
    summary: "StableHLO from JAX. Small updates are lost in narrow weights.",
    model: () => import("../../examples/training-step.mlir?raw"),
    inputs: () => import("../../examples/training-step.inputs.json?raw"),
  },
  {
    name: "rmsnorm-outlier.json",
    title: "RMSNorm with an outlier",
    summary: "One activation is 300, and its square overflows float16.",
    model: () => import("../../examples/rmsnorm-outlier.json?raw"),
  },
  {
    name: "attention.json",
    title: "Attention in range",
    summary: "Nothing overflows, and each format keeps the digits it can.",
    model: () => import("../../examples/attention.json?raw"),
  },
  {
    name: "stalled-sum.json",
    title: "A sum that stalls",
    summary: "Adds up 10 to 10,000 ones. Add a column of plain bfloat16 to see it stop.",
    model: () => import("../../examples/stalled-sum.json?raw"),
  },
  {
    name: "mixed-precision.json",
    title: "Mixed precision",
    summary: "Two bfloat16 layers between casts, then a float32 softmax.",
    model: () => import("../../examples/mixed-precision.json?raw"),
  },
  {
    name: "three-mistakes.json",
    title: "Three mistakes",
    summary: "An invalid graph to mend in the source.",
    model: () => import("../../examples/three-mistakes.json?raw"),
  },
];
