// Styled by attributes alone, so that a copy of it needs no style sheet.
import { scaleLinear, scaleLog } from "d3-scale";
import { line } from "d3-shape";
import type { Ref } from "react";
import type { ColumnView } from "../bench/columnViews.ts";
import { isExact, type Point } from "../workers/lines.ts";
import { lostText, tickTexts } from "./labels.ts";

const MARGIN = { top: 16, right: 18, bottom: 24, left: 68 };
const LEGEND = { row: 18, sample: 34, character: 7, gap: 18 };
/** Each line has its own dashes and marker, so that colour is never the only difference. */
const DASHES = [undefined, "8 4", "2 4", "10 3 2 3", "4 4", "14 4"];
const MARKERS = [
  "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "M-3.2-3.2h6.4v6.4h-6.4z",
  "M0-4.4l4.2 7.4h-8.4z",
  "M0-4.6l4.6 4.6-4.6 4.6-4.6-4.6z",
  "M0 4.4l4.2-7.4h-8.4z",
  "M-4.4 0l7.4-4.2v8.4z",
  "M4.4 0l-7.4-4.2v8.4z",
];
const MOST_MARKERS = 12;

/** Its place chooses the dashes and the marker. */
export interface Line extends Pick<ColumnView, "key" | "title" | "colour" | "place"> {
  readonly points: readonly Point[];
}

interface ChartProps {
  readonly ref: Ref<SVGSVGElement>;
  readonly title: string;
  readonly lines: readonly Line[];
  readonly isLogarithmic: boolean;
  readonly width: number;
  readonly height: number;
}

/** Entries flow from left to right, and wrap. */
function layOutLegend(lines: readonly Line[], width: number) {
  let [x, y] = [14, LEGEND.row / 2];
  return lines.map((entry) => {
    const length = LEGEND.sample + 6 + entry.title.length * LEGEND.character;
    if (x > 14 && x + length > width) {
      [x, y] = [14, y + LEGEND.row];
    }
    const placed = { entry, x, y };
    x += length + LEGEND.gap;
    return placed;
  });
}

function Stroke({ entry, path, marks }: { entry: Line; path: string; marks: readonly Point[] }) {
  const { colour, place } = entry;
  return (
    <g stroke={colour} strokeWidth={1.7} strokeLinejoin="round">
      <path d={path} fill="none" strokeDasharray={DASHES[place % DASHES.length]} />
      {marks.map(([x, y]) => (
        <path
          key={x}
          d={MARKERS[place % MARKERS.length]}
          transform={`translate(${x} ${y})`}
          fill="var(--surface)"
        />
      ))}
    </g>
  );
}

export function Chart({ ref, title, lines, isLogarithmic, width, height }: ChartProps) {
  const legend = layOutLegend(lines, width);
  const top = (legend.at(-1)?.y ?? 0) + LEGEND.row / 2 + MARGIN.top;
  const [right, floor] = [width - MARGIN.right, height - MARGIN.bottom];
  const isDrawn = ([, value]: Point) => Number.isFinite(value) && (!isLogarithmic || value > 0);
  const values = lines.flatMap(({ points }) => points.filter(isDrawn).map(([, value]) => value));
  const isEmpty = values.length === 0;
  const sorted = values.toSorted((a, b) => a - b);
  const last = Math.max(1, ...lines.map(({ points }) => points.at(-1)?.[0] ?? 0));
  const domain = [sorted[0] ?? 1, sorted.at(-1) ?? 1];
  const y = (
    isLogarithmic ? scaleLog(domain, [floor, top]) : scaleLinear(domain, [floor, top])
  ).nice();
  const rungs = Math.max(2, Math.floor((floor - top) / 32));
  // Over few decades, a logarithmic scale offers ticks between the powers of ten too.
  const levels = [...new Set(isEmpty ? [] : y.ticks(rungs))].filter(
    (level) => !isLogarithmic || level.toExponential(0).startsWith("1"),
  );
  const labels = tickTexts(levels);
  const left = Math.max(MARGIN.left, ...labels.map(({ length }) => length * LEGEND.character + 16));
  const x = scaleLinear([0, last], [left, right]);
  const pathOf = line<Point>(
    ([element]) => x(element),
    ([, value]) => y(value),
  )
    .defined(isDrawn)
    .digits(1);

  function renderLine(entry: Line, index: number) {
    const { points, colour } = entry;
    // Markers are staggered, so that lines which coincide can all be seen.
    const stride = Math.ceil(points.length / MOST_MARKERS);
    const offset = Math.floor((index * stride) / lines.length);
    const marks = points.filter((point, place) => place % stride === offset && isDrawn(point));
    const lost = points.filter(
      ([, value], place) => !Number.isFinite(value) && !Object.is(value, points[place - 1]?.[1]),
    );
    return (
      <g key={entry.key} data-line={entry.title}>
        <Stroke
          entry={entry}
          path={pathOf(points) ?? ""}
          marks={marks.map(([element, value]) => [x(element), y(value)])}
        />
        {lost.slice(0, MOST_MARKERS).map(([element, value]) => (
          <text
            key={element}
            x={x(element)}
            y={top - 4 + 12 * index}
            fill={colour}
            textAnchor={element > last / 2 ? "end" : "start"}
          >
            ✕ {entry.title}: {isLogarithmic ? "NaN or ∞" : lostText(value)}
          </text>
        ))}
      </g>
    );
  }

  return (
    <svg
      ref={ref}
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      fontFamily="Inter Variable, Inter, system-ui, sans-serif"
      fontSize={12}
    >
      <title>{title}</title>
      <rect width={width} height={height} fill="var(--surface)" />
      {levels.map((level, place) => (
        <g key={level} transform={`translate(0 ${y(level)})`}>
          <line x1={left} x2={right} stroke="var(--line)" />
          <text x={left - 8} dy={4} textAnchor="end" fill="var(--muted)">
            {labels[place]}
          </text>
        </g>
      ))}
      {x
        .ticks(Math.max(2, width / 110))
        .filter(Number.isInteger)
        .map((element) => (
          <text key={element} x={x(element)} y={height - 7} textAnchor="middle" fill="var(--muted)">
            {element}
          </text>
        ))}
      {isLogarithmic && lines.length > 0 && lines.every(({ points }) => isExact(points)) && (
        <text x={width / 2} y={(top + floor) / 2} textAnchor="middle" fill="var(--muted)">
          No error: every element equals float64's
        </text>
      )}
      {lines.map(renderLine)}
      {legend.map(({ entry, x: start, y: middle }) => (
        <g key={entry.key} transform={`translate(${start} ${middle})`}>
          <Stroke entry={entry} path={`M0 0h${LEGEND.sample}`} marks={[[LEGEND.sample / 2, 0]]} />
          <text x={LEGEND.sample + 6} dy={4} fill="var(--text)">
            {entry.title}
          </text>
        </g>
      ))}
    </svg>
  );
}
