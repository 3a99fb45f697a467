import "./pictures.css";
import { scaleLinear } from "d3-scale";
import { type KeyboardEvent, type MouseEvent, useMemo } from "react";
import { nodeTitle } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { unmeasuredKeys } from "../bench/useNodes.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { useSize } from "../ui/useSize.ts";
import { AXIS_HEIGHT, NodeAxis } from "./NodeAxis.tsx";
import {
  clipped,
  decadesOf,
  MANY_NODES,
  plottedNodes,
  type Series,
  seriesOf,
  spreadOut,
} from "./series.ts";

const MARGIN = { top: 16, left: 46 };
const LINE_HEIGHT = 13;
/** Below this width, the titles at the ends of the lines get less room. */
const NARROW = 500;
/** In pixels and in characters. The wide room holds the title of a fix. */
const TITLE_ROOM = { narrow: { width: 66, length: 9 }, wide: { width: 128, length: 19 } };

export function ErrorPicture({ bench }: { readonly bench: Bench }) {
  const { report, views, active, focus, select } = bench;
  const [frame, { width, height }] = useSize();
  const nodes = useMemo(() => plottedNodes(report, views), [report, views]);
  const series = useMemo(() => seriesOf(nodes, views), [nodes, views]);
  const isExact = series.every(
    ({ line, dots, breaks, lostAt }) =>
      line.length + dots.length + breaks.length === 0 && lostAt === null,
  );
  const unmeasured = unmeasuredKeys(bench, views);
  const [least, most] = decadesOf(series);
  const titleRoom = width < NARROW ? TITLE_ROOM.narrow : TITLE_ROOM.wide;
  const right = width - titleRoom.width;
  const floor = height - AXIS_HEIGHT;
  const x = scaleLinear([0, Math.max(1, nodes.length - 1)], [MARGIN.left + 8, right]);
  const y = scaleLinear([least, most], [floor, MARGIN.top]).clamp(true);
  const focused = focus ? nodes.indexOf(focus) : -1;
  const labelHeights = spreadOut(
    series.map(({ line, lostAt }) =>
      lostAt === null ? y(line.at(-1)?.decade ?? least) : Infinity,
    ),
    LINE_HEIGHT,
  );

  function choose(place: number) {
    const node = nodes[Math.max(0, Math.min(nodes.length - 1, Math.round(place)))];
    select({ node: node?.name ?? null });
  }
  const click = ({ clientX, currentTarget }: MouseEvent) =>
    choose(x.invert(clientX - currentTarget.getBoundingClientRect().left));
  function step(event: KeyboardEvent) {
    const place = { ArrowLeft: focused - 1, ArrowRight: focused + 1, Home: 0, End: Infinity }[
      event.key
    ];
    if (place !== undefined) {
      event.preventDefault();
      choose(place);
    }
  }

  function renderSeries({ view, line, dots, lostAt, breaks }: Series, index: number) {
    const last = line.at(-1);
    const lostEarlier = series.slice(0, index).filter((other) => other.lostAt !== null);
    // One sign to a place, where many infinities lie close together.
    const spacedBreaks = new Map(
      breaks.toReversed().map((at) => [Math.floor(x(at) / (2 * LINE_HEIGHT)), at]),
    );
    const path = line.map(({ place, decade }) => `${x(place)} ${y(decade)}`);
    return (
      <g key={view.key} color={view.colour} data-series={view.title}>
        {last && (
          <path
            className="line"
            d={`M${path.join("L")}`}
            strokeWidth={view === active ? 2.6 : 1.6}
          />
        )}
        <path
          className="dots"
          d={dots
            .filter(({ decade }) => decade >= least)
            .map(({ place, decade }) => `M${x(place)} ${y(decade)}h0`)
            .join("")}
          strokeWidth={nodes.length > MANY_NODES ? 2.5 : 5}
          // Among hundreds of nodes, the dots of all columns would bury the lines.
          visibility={nodes.length > MANY_NODES && view !== active ? "hidden" : undefined}
        />
        {[...spacedBreaks.values()].map((place) => (
          <text
            key={place}
            className="series-label"
            x={x(place)}
            y={MARGIN.top - 4}
            textAnchor="middle"
          >
            ∞
          </text>
        ))}
        {lostAt === null ? (
          <text className="series-label" x={right + 8} y={(labelHeights[index] ?? 0) + 4}>
            {clipped(view.title, titleRoom.length)}
          </text>
        ) : (
          <>
            <path
              className="line lost"
              d={`M${path.at(-1) ?? `${x(lostAt)} ${floor}`}L${x(lostAt)} ${MARGIN.top}`}
            />
            <text
              className="series-label"
              x={x(lostAt) + (lostAt > nodes.length / 2 ? -6 : 6)}
              y={MARGIN.top - 2 + LINE_HEIGHT * lostEarlier.length}
              textAnchor={lostAt > nodes.length / 2 ? "end" : "start"}
            >
              ✕ {view.title}: NaN or ∞
            </text>
          </>
        )}
      </g>
    );
  }

  return (
    <>
      <div className="flow muted caption">
        <p>Relative to float64. Lines: the error built up. Dots: what a node made itself.</p>
        {unmeasured.length > 0 && (
          <SmallButton onPress={() => bench.watch(unmeasured)}>Measure all columns</SmallButton>
        )}
      </div>
      <div
        ref={frame}
        className="canvas picture"
        role="slider"
        tabIndex={0}
        aria-label="Node in the picture of errors"
        aria-valuemin={0}
        aria-valuemax={Math.max(0, nodes.length - 1)}
        aria-valuenow={Math.max(0, focused)}
        aria-valuetext={focus ? nodeTitle(focus) : "none"}
        onClick={click}
        onKeyDown={step}
      >
        {nodes.length === 0 && (
          <p className="prose muted">No column's nodes have been measured yet.</p>
        )}
        {nodes.length > 0 && isExact && (
          <p className="prose muted">No node has any error: each equals float64's.</p>
        )}
        {!isExact && width > 0 && floor > MARGIN.top && (
          <svg width={width} height={height} aria-hidden="true">
            <NodeAxis nodes={nodes} modules={bench.modules} x={x} floor={floor} />
            {focused >= 0 && <line className="cursor" x1={x(focused)} x2={x(focused)} y2={floor} />}
            {y.ticks(Math.min(most - least, height / 36)).map((decade) => (
              <g key={decade} transform={`translate(0 ${y(decade)})`}>
                <line className="grid" x1={MARGIN.left} x2={right} />
                <text x={MARGIN.left - 8} dy={4} textAnchor="end">
                  {decade === 0 ? 1 : `1e${decade}`}
                </text>
              </g>
            ))}
            {series.map(renderSeries)}
          </svg>
        )}
      </div>
    </>
  );
}
