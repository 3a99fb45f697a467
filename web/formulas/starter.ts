import type { ModelFile } from "../state/workbench.ts";

export const NEW_FORMULA: ModelFile = {
  name: "formula.ulp",
  text: `# Write as in NumPy. The last line is the result.
n = param(1000, 1, 5000, step=1)
x = full(n, 0.1)
s = sum(x)
`,
};
