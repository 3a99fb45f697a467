import { columnOf } from "./columns.ts";
import { type Loaded, newWork } from "./workbench.ts";

const text = `# Write as in NumPy. The last line is the result.
n = param(1000, 1, 5000, step=1)
x = full(n, 0.1)
s = sum(x)
`;

/** Its columns round at every operation, so that a result can be followed by hand. */
export const NEW_FORMULA: Loaded = {
  work: {
    ...newWork(0, { name: "formula.ulp", text }, "formula"),
    columns: ["float32", "float16", "bfloat16"].map(columnOf),
  },
};
