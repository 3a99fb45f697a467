import { expect } from "vitest";
import { createEngine, type Diagnostic, type Outcome, type Tensor } from "../../wasm/api/index.ts";
import type { Nested } from "../fixtures/onnx.ts";

export const engine = await createEngine();

export function accepted<Result>(outcome: Outcome<Result>): Result {
  return outcome.ok ? outcome : expect.unreachable(outcome.diagnostics[0]?.message);
}

export function firstError(outcome: Outcome<object>): Diagnostic | undefined {
  return outcome.ok ? expect.unreachable("it was not refused") : outcome.diagnostics[0];
}

export function numbersOf(tensor: Tensor | undefined): number[] {
  const decimals = engine.decimals(tensor ?? expect.unreachable("there is no such tensor"));
  return decimals.map((text) => ({ true: 1, false: 0 })[text] ?? Number(text));
}

/** As arrays that show the shape too. */
export function nested(tensor: Tensor | undefined): Nested {
  const numbers = numbersOf(tensor);
  const take = ([extent, ...rest]: readonly number[]): Nested =>
    extent === undefined
      ? (numbers.shift() ?? 0)
      : Array.from({ length: extent }, () => take(rest));
  return take(tensor?.shape ?? []);
}
