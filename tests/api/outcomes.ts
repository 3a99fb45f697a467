import { expect } from "vitest";

export function succeeded<Result extends { ok: boolean }>(result: Result) {
  expect(result).toMatchObject({ ok: true });
  return result as Extract<Result, { ok: true }>;
}
