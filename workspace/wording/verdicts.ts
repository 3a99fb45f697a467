// How a plan stands to its limit.
import type { Damage, Standing } from "../../wasm/api/types.ts";

export function limitText(limit: number): string {
  return limit > 0 && limit < 0.001 ? limit.toExponential() : String(limit);
}

export function isWithinLimit({ error, limit }: Damage): boolean {
  return error <= limit && Number.isFinite(error);
}

/** The error in multiples of its limit. */
export function excessOf({ error, limit }: Damage): number {
  return error === 0 || error === Infinity ? error : error / limit;
}

/** Whether there is a cause to look for. */
export function isAtFault({ verdict, damage }: Standing): boolean {
  return verdict !== "usual" && !isWithinLimit(damage);
}
