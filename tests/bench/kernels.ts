// Reads what kernels.cpp prints.
import { execFileSync } from "node:child_process";
import { inRoot } from "../../tools/support/paths.js";
import { type Row, speedRow, timeRow } from "./rows.ts";

export function* kernels(): Generator<Row> {
  const program = inRoot("build/wasm/tests/bench/kernel_benchmark.cjs");
  const lines = execFileSync(process.execPath, [program], { encoding: "utf8" }).trim().split("\n");
  for (const line of lines) {
    const [name = "", ...seconds] = line.split("\t");
    const [ours = 0, theirs = 0] = seconds.map(Number);
    const [kind, format] = name.split(" ");
    if (kind === "product") {
      yield speedRow("64³ product, `float128` / `long double`", ours, theirs, 0.7);
    } else if (kind === "cast") {
      yield speedRow(`2²⁴ casts from float32 to \`${format}\` / a copy`, ours, theirs, 0.25);
    } else {
      const most = format === "float64" ? 10 : 2;
      yield timeRow(`2¹⁸ of ${kind} in \`${format}\` / the C library`, ours, theirs, most);
    }
  }
}
