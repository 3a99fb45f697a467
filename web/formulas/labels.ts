// The words and numbers on a chart.

function numberText(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-3 || size >= 1e7) ? value.toExponential() : String(value);
}

/** Without the noise of float64, unless the ticks are so close that it is all that differs. */
export function tickTexts(levels: readonly number[]): string[] {
  const tidy = levels.map((level) => Number(level.toPrecision(15)));
  return (new Set(tidy).size === levels.length ? tidy : levels).map(numberText);
}

export function lostText(value: number): string {
  return Number.isNaN(value) ? "NaN" : `${value < 0 ? "−" : "+"}∞`;
}
