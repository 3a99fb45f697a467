import { expect, test } from "vitest";
import { folderWith } from "./harness.ts";

const FILES = {
  "dot.ulp": `x = tile([1.125, 0.1171875, 1.875, 0.40625], 1024)
y = tile([0.875, 0.9375, 0.171875, 1.375], 1024)
s = x @ y`,
  "s.csv": "1800.625\n",
};
const ON_H100 = ["--plan", "float32,operands=e4m3,device=h100"];

test("compare offers promotion, and names the device behind observed outputs", () => {
  const { call } = folderWith(FILES);
  const limit = ["--max-error", "1%"];
  const { stdout } = call("compare", "dot.ulp", ...ON_H100, ...limit, "--observed", "s.csv");
  expect(stdout).toMatch(/Fix: float32,operands=float8_e4m3fn.*,device=h100,promote=128\n/);
  expect(stdout).toContain("They match H100, bit for bit");
});

test("explain draws the bits that fall off", () => {
  const { stdout } = folderWith(FILES).call("explain", "dot.ulp", ...ON_H100, "--node", "s");
  // 1.125 × 0.875 is 0.111111 in binary, and beside 1024 the unit keeps only eighths.
  expect(stdout).toMatch(/1\.125 × 0\.875 +111\|111 /);
});
