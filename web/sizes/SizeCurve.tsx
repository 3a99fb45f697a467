import { scaleLinear, scaleLog } from "d3-scale";
import { line } from "d3-shape";
import type { SizePoint, WeightTuning } from "../../wasm/api/types.ts";
import {
  amountText,
  bestPoint,
  bySize,
  bytesText,
  measureTitle,
  mixtureText,
  soleFormat,
} from "../../workspace/wording/weight-formats.ts";
import { useSize } from "../ui/useSize.ts";

const MARGIN = { top: 34, right: 40, bottom: 26, left: 76 };
/** The axis spans at most this ratio. What is more exact lies on its floor. */
const WIDEST_RATIO = 1e8;

interface SizeCurveProps {
  readonly tuning: WeightTuning;
  readonly isShown: (point: SizePoint) => boolean;
  readonly onChoose: (point: SizePoint) => void;
}

function scalesFor({ points, limit, maxBytes }: WeightTuning, width: number, height: number) {
  const sizes = [...points.map(({ weightBytes }) => weightBytes), ...(maxBytes ? [maxBytes] : [])];
  const amounts = [...points.map(({ amount }) => amount), limit ?? 0].filter(
    (amount) => amount > 0 && Number.isFinite(amount),
  );
  const most = amounts.length > 0 ? Math.max(...amounts) : 1;
  const least = Math.max(Math.min(...amounts, most), most / WIDEST_RATIO);
  return {
    x: scaleLinear(
      [Math.min(...sizes) * 0.92, Math.max(...sizes) * 1.02],
      [MARGIN.left, width - MARGIN.right],
    ),
    y: scaleLog([least / 2, most * 2], [height - MARGIN.bottom, MARGIN.top]).clamp(true),
  };
}

/** Those that no smaller point betters. */
function onFrontier(points: readonly SizePoint[]): SizePoint[] {
  return points.filter(
    ({ amount }, place) =>
      Number.isFinite(amount) && points.slice(0, place).every((other) => other.amount > amount),
  );
}

export function SizeCurve({ tuning, isShown, onChoose }: SizeCurveProps) {
  const [ref, { width, height }] = useSize();
  const { limit, maxBytes } = tuning;
  const { x, y } = scalesFor(tuning, width, height);
  const [right, floor] = [width - MARGIN.right, height - MARGIN.bottom];
  const points = bySize(tuning);
  const across = ({ weightBytes }: SizePoint) => x(weightBytes);
  const down = ({ amount }: SizePoint) => y(Math.max(amount, Number.MIN_VALUE));
  const levels = y
    .ticks(Math.max(2, Math.floor((floor - MARGIN.top) / 30)))
    .filter((level) => level.toExponential(0).startsWith("1"));

  function renderPoint(point: SizePoint) {
    const fits = point.withinLimit && point.weightBytes <= (maxBytes ?? Infinity);
    const isBest = point === bestPoint(tuning);
    const label = [
      mixtureText(tuning, point),
      bytesText(point.weightBytes),
      `${measureTitle(tuning)} ${amountText(tuning, point.amount)}`,
      point.heldBack && `${amountText(tuning, point.heldBack.amount)} on the samples held back`,
      !fits && "over the limit",
      isBest && "the best",
    ]
      .filter(Boolean)
      .join("; ");
    return (
      <button
        key={point.choices.join()}
        type="button"
        className="size-point"
        style={{ left: across(point), top: down(point) }}
        title={label}
        aria-label={label}
        aria-pressed={isShown(point)}
        data-fits={fits}
        data-best={isBest}
        onClick={() => onChoose(point)}
      >
        {fits ? (isBest ? "★" : "●") : "○"}
      </button>
    );
  }

  return (
    <fieldset ref={ref} className="size-curve" aria-label={`Size against ${measureTitle(tuning)}`}>
      {width > 0 && (
        <>
          <svg width={width} height={height} aria-hidden="true">
            <text x={8} y={12}>
              {measureTitle(tuning)}
            </text>
            {levels.map((level) => (
              <g key={level} transform={`translate(0 ${y(level)})`}>
                <line x1={MARGIN.left} x2={right} />
                <text x={MARGIN.left - 8} dy={4} textAnchor="end">
                  {amountText(tuning, level).replace(/(\.9+)0+$/, "$1")}
                </text>
              </g>
            ))}
            {x.ticks(Math.max(2, width / 130)).map((size) => (
              <text key={size} x={x(size)} y={height - 7} textAnchor="middle">
                {bytesText(size)}
              </text>
            ))}
            {limit !== null && limit > 0 && Number.isFinite(limit) && (
              <g className="size-limit" transform={`translate(0 ${y(limit)})`}>
                <line x1={MARGIN.left} x2={right} />
                <text x={right} dy={-5} textAnchor="end">
                  limit {amountText(tuning, limit)}
                </text>
              </g>
            )}
            {maxBytes !== null && (
              <g className="size-limit" transform={`translate(${x(maxBytes)} 0)`}>
                <line y1={MARGIN.top} y2={floor} />
              </g>
            )}
            <path d={line(across, down)(onFrontier(points)) ?? ""} />
            {points.map((point) => (
              <text key={point.choices.join()} x={across(point) + 6} y={down(point) - 10}>
                {soleFormat(tuning, point)?.split(",")[0]}
              </text>
            ))}
          </svg>
          {points.map(renderPoint)}
        </>
      )}
    </fieldset>
  );
}
