// Measured numbers, as the command line and the page both show them.

/** "3.5e-3", "0" or "∞". */
export function errorText(error: number): string {
  if (!Number.isFinite(error)) {
    return "∞";
  }
  return error === 0 ? "0" : error.toExponential(1);
}

/** "0.51", "38" or "2.1e+5". */
export function ulpsText(ulps: number): string {
  return ulps === 0 || ulps >= 1e4 ? errorText(ulps) : String(Number(ulps.toPrecision(2)));
}

export function digitsText(digits: number): string {
  return Number.isFinite(digits) ? digits.toFixed(1) : "all";
}

/** "98%" or "99.9%". Only the whole is "100%". */
export function shareText(share: number): string {
  return `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}
