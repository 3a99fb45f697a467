/** A decimal in three parts, of which the middle one differs from the reference. */
export type Marked = readonly [agreeing: string, differing: string, rest: string];

function split(decimal: string) {
  const [digits = "", exponent] = decimal.split("e");
  const [whole = "", fraction = ""] = digits.split(".");
  return { digits, whole, fraction, exponent };
}

/** Compares text only: a JavaScript number cannot hold the wider formats. */
export function markDigits(decimal: string, reference: string): Marked {
  if (decimal === reference) {
    return [decimal, "", ""];
  }
  const ours = split(decimal);
  const theirs = split(reference);
  const lineUp = ours.exponent === theirs.exponent && ours.whole.length === theirs.whole.length;
  const isLost = /^-?0$/.test(decimal) && /[1-9]/.test(theirs.digits);
  if (!lineUp || isLost) {
    return ["", decimal, ""];
  }
  const padded = `${theirs.whole}.${theirs.fraction.padEnd(ours.fraction.length, "0")}`;
  const mismatch = [...ours.digits].findIndex((character, index) => character !== padded[index]);
  const agreeing = mismatch < 0 ? ours.digits.length : mismatch;
  return [
    decimal.slice(0, agreeing),
    ours.digits.slice(agreeing),
    decimal.slice(ours.digits.length),
  ];
}
