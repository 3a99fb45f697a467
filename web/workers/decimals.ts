import type { Engine, Tensor } from "../../wasm/api/types.ts";

const FLOAT32_DIGITS = 9;

/** `Intl` reads a decimal exactly, and a JavaScript number then spells it as the core would. */
export function shortener(digits: number): (decimal: string) => string {
  const rounder = new Intl.NumberFormat("en", {
    maximumSignificantDigits: digits,
    roundingMode: "halfEven",
    useGrouping: false,
  });
  return (decimal) => {
    const isPlain = Number.isFinite(Number(decimal)) && Number(decimal) !== 0;
    return isPlain ? String(Number(rounder.format(decimal as `${number}`))) : decimal;
  };
}

/**
 * The shortest decimal calls bfloat16's 4096 "4100", which misleads where the values are the
 * point. So formats within float32 get nine digits, which is all that most of their numbers have.
 */
export function fullDecimals(engine: Engine, tensor: Tensor): string[] {
  const format = engine.formatOf(tensor.dtype);
  if (!format || format.fraction_bits > 23 || format.exponent_bits > 8) {
    return engine.decimals(tensor);
  }
  return engine.decimals(tensor, { exact: true }).map(shortener(FLOAT32_DIGITS));
}
