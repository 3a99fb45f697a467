import "./pictures.css";
import { scaleLinear } from "d3-scale";
import { useCallback } from "react";
import type { NodeComparison, NodeSummary } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { nodeTitle } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { useSize } from "../ui/useSize.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { describeUse } from "./rangeUse.ts";
import { clipped } from "./series.ts";

const LEFT = 84;
const ROW = 16;
const AXIS = 24;
/** The picture always spans float16's range, which is the one most often met. */
const LEAST_SPAN = [-26, 18] as const;

interface HistogramProps {
  readonly node: NodeComparison;
  readonly views: readonly ColumnView[];
  readonly summary: string;
}

function Histogram({ node, views, summary }: HistogramProps) {
  const [frame, { width, height }] = useSize();
  const { counts } = node.exponents;
  const first = counts.length > 0 ? node.exponents.first : 0;
  const question = useCallback(
    (core: Service) => {
      const measured = [node, ...views.map(({ statistics }) => statistics.get(node.name))];
      return core.exponentRanges(measured.map((each) => each?.range?.format));
    },
    [node, views],
  );
  const [own, ...ranges] = useAnswer(question) ?? [];
  const rows = views.flatMap((view, place) => (ranges[place] ? [{ view, ...ranges[place] }] : []));
  const span = [
    Math.min(LEAST_SPAN[0], first - 2),
    Math.max(LEAST_SPAN[1], first + counts.length + 2),
  ];
  const x = scaleLinear(span, [LEFT, width - 16]).clamp(true);
  const base = height - AXIS - rows.length * ROW - 4;
  const tall = scaleLinear([0, Math.max(1, ...counts)], [0, Math.max(0, base - 4)]);
  const bars = counts.map((count, index) => ({ count, exponent: first + index }));

  return (
    <div className="canvas picture" ref={frame}>
      {width > LEFT && (
        <svg width={width} height={height} role="img" aria-label={summary}>
          {bars.map(({ count, exponent }) => {
            const size = count > 0 ? Math.max(2, tall(count)) : 0;
            const isOut = own && (exponent >= own.end || exponent < own.subnormal);
            return (
              <rect
                key={exponent}
                className={isOut ? "count out" : "count"}
                x={x(exponent)}
                y={base - size}
                width={Math.max(1, x(exponent + 1) - x(exponent) - 1)}
                height={size}
              >
                <title>{`${counted(count, "value")} from 2^${exponent}`}</title>
              </rect>
            );
          })}
          {own && own.end < (span[1] ?? 0) && (
            <line className="edge" x1={x(own.end)} x2={x(own.end)} y2={height - AXIS} />
          )}
          {rows.map(({ view, subnormal, normal, end }, row) => (
            <g key={view.key} transform={`translate(0 ${base + 6 + row * ROW})`} fill={view.colour}>
              <text x={14} y={9}>
                {clipped(view.title, 11)}
              </text>
              <rect
                x={x(subnormal)}
                width={x(end) - x(subnormal)}
                height={10}
                rx={2}
                opacity={0.3}
              />
              <rect x={x(normal)} width={x(end) - x(normal)} height={10} rx={2} />
            </g>
          ))}
          {x.ticks(width / 80).map((exponent) => (
            <text key={exponent} x={x(exponent)} y={height - 7} textAnchor="middle">
              2
              <tspan dy={-5} fontSize={9}>
                {exponent}
              </tspan>
            </text>
          ))}
        </svg>
      )}
    </div>
  );
}

/** The exponents are the selected column's, before rounding. */
export function RangePanel({ bench }: { readonly bench: Bench }) {
  const { report, views, active, focus, shown } = bench;
  const isMeasured = ({ name }: NodeSummary) =>
    views.some(({ statistics }) => statistics.get(name)?.exponents.counts.length);
  const output = shown.node && isMeasured(shown.node) ? shown.node : undefined;
  // An output may be an integer or all zeros, or only be passed on by a loop or a call.
  const node = focus ?? output ?? report?.nodes.findLast(isMeasured);
  const measured = [active, ...views].find(
    (view) => node && view?.statistics.get(node.name)?.range,
  );
  const statistics = node && measured?.statistics.get(node.name);
  const summary = statistics && measured ? describeUse(statistics, measured.title) : "";
  return (
    <section className="panel range" aria-label="Range">
      <div className="panel-heading">
        <h2>{node ? nodeTitle(node) : "Range"}</h2>
        <span className="muted">its values against each column's stored range</span>
      </div>
      {statistics ? (
        <>
          <p className="muted range-summary">{summary}</p>
          <Histogram node={statistics} views={views} summary={summary} />
        </>
      ) : (
        <p className="prose muted">No floating-point values of it have been measured so far.</p>
      )}
    </section>
  );
}
