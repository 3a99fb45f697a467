import attention from "../../examples/attention.json?raw";
import mixedPrecision from "../../examples/mixed-precision.json?raw";
import rmsNormOutlier from "../../examples/rmsnorm-outlier.json?raw";
import stalledSum from "../../examples/stalled-sum.json?raw";
import threeMistakes from "../../examples/three-mistakes.json?raw";

/** The page opens on the first. */
export const EXAMPLES = [
  {
    name: "rmsnorm-outlier.json",
    text: rmsNormOutlier,
    title: "RMSNorm with an outlier",
    summary: "One activation is 300, and its square overflows float16.",
  },
  {
    name: "attention.json",
    text: attention,
    title: "Attention",
    summary: "Nothing overflows, and each format keeps the digits it can.",
  },
  {
    name: "stalled-sum.json",
    text: stalledSum,
    title: "A sum that stalls",
    summary: "Adds up 10, 100, 1,000 and 10,000 ones.",
  },
  {
    name: "mixed-precision.json",
    text: mixedPrecision,
    title: "Mixed precision",
    summary: "Two bfloat16 layers between casts, then a float32 softmax.",
  },
  {
    name: "three-mistakes.json",
    text: threeMistakes,
    title: "Three mistakes",
    summary: "An invalid graph to mend in the source.",
  },
] as const;
