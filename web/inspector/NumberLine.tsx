import type { Reading, WordReport } from "../workers/elements.ts";
import { offsetOf } from "./offsets.ts";

interface NumberLineProps {
  readonly value: WordReport;
  readonly reference: Reading | null;
}

/** The value between its neighbours. A reference beyond them is pointed to from the nearer end. */
export function NumberLine({ value, reference }: NumberLineProps) {
  const { below, above } = value;
  if (!below && !above) {
    return null;
  }
  const at = (offset: number) => `${50 + 32 * Math.max(-1.45, Math.min(1.45, offset))}%`;
  const ticks = [
    { side: -1, reading: below },
    { side: 0, reading: value },
    { side: 1, reading: above },
  ];
  const target = reference ? offsetOf(reference, value) : Number.NaN;
  const label = `Neighbours: ${below?.decimal ?? "none"} below, ${above?.decimal ?? "none"} above`;
  const [anchor, pointer] =
    target < -1.45
      ? (["start", "← float64"] as const)
      : target > 1.45
        ? (["end", "float64 →"] as const)
        : (["middle", "▼"] as const);
  return (
    <svg className="number-line" role="img" aria-label={label}>
      <line x1="2%" x2="98%" y1={17} y2={17} />
      {ticks.map(({ side, reading }) => {
        return (
          reading && (
            <g key={side} data-is-value={side === 0}>
              <circle cx={at(offsetOf(reading, value))} cy={17} r={side === 0 ? 4 : 2.5} />
              <text x={at(side)} y={34} textAnchor="middle">
                {reading.exact.length <= 14 ? reading.exact : reading.decimal}
              </text>
            </g>
          )
        );
      })}
      {!Number.isNaN(target) && (
        <text className="target" x={at(target)} y={11} textAnchor={anchor}>
          {pointer}
          <title>float64</title>
        </text>
      )}
    </svg>
  );
}
