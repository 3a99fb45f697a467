import type { KeyboardEvent, MouseEvent } from "react";
import type { NodeSummary } from "../../wasm/api/types.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { fittingName, type Stretch, stretchesOf } from "../bench/modules.ts";
import type { Bench } from "../bench/useBench.ts";
import { useSize } from "../ui/useSize.ts";

/** The bars span this many powers of ten, below the largest error that is finite. */
const DECADES = 5;
const CHARACTER = 6;
/** A model with no modules is cut into this many stretches. */
const PIECES = 16;

function evenPieces(count: number): Stretch[] {
  const cut = (piece: number) => Math.round((piece * count) / PIECES);
  return Array.from({ length: PIECES }, (_, at) => ({
    scope: "",
    start: cut(at),
    end: cut(at + 1),
  }));
}

interface OverviewProps {
  readonly bench: Bench;
  readonly kept: readonly NodeSummary[];
}

/** The whole model on one line, with bars for the error that each operation made, and has. */
export function Overview({ bench, kept }: OverviewProps) {
  const { modules, active, focus, goTo } = bench;
  const { operations } = modules;
  const [frame, { width }] = useSize();
  const byModule = stretchesOf(modules, operations);
  const stretches = byModule.length > 1 ? byModule : evenPieces(operations.length);
  const made = operations.map(({ name }) => active?.statistics.get(name)?.errorMade ?? 0);
  const had = operations.map(({ name }) => active?.statistics.get(name)?.error ?? 0);
  const largest = [...made, ...had]
    .filter(Number.isFinite)
    .reduce((most, error) => Math.max(most, error), Number.MIN_VALUE);
  function barsOf(errors: readonly number[]): string {
    const share = (error: number) =>
      Math.max(0, Math.min(1, 1 + Math.log10(error / largest) / DECADES));
    return errors.map((error, at) => `M${at} 1v${-share(error)}h1V1`).join("");
  }
  const cause = operations.findIndex(({ name }) => name === active?.comparison?.cause?.name);
  const focused = focus ? operations.indexOf(focus) : -1;
  const current = stretches.findIndex(({ start, end }) => start <= focused && focused < end);
  const marks = [
    ...kept.map((node) => ({ place: operations.indexOf(node), role: "kept" })),
    { place: cause, role: "cause" },
  ];

  /** The cause, or else the operation that made the most error. */
  function worstIn({ start, end }: Stretch): number {
    const errors = made.slice(start, end);
    const most = errors.reduce((so, error) => Math.max(so, error), 0);
    return start <= cause && cause < end ? cause : start + errors.indexOf(most);
  }
  function choose(place: number) {
    const stretch = stretches[place];
    const node = stretch && operations[worstIn(stretch)];
    if (node) {
      goTo(node.name);
    }
  }
  const click = ({ target }: MouseEvent) =>
    choose(
      Number((target as Element).closest("[data-stretch]")?.getAttribute("data-stretch") ?? -1),
    );
  function step(event: KeyboardEvent) {
    const last = stretches.length - 1;
    const place = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[
      event.key
    ];
    if (place !== undefined) {
      event.preventDefault();
      choose(place);
    }
  }

  function renderStretch(stretch: Stretch, place: number) {
    const { scope, start, end } = stretch;
    const count = end - start;
    const [own, whole] = [made.slice(start, end), had.slice(start, end)];
    const worst = `largest error made: ${errorText(made[worstIn(stretch)] ?? 0)}`;
    return (
      <div
        key={start}
        className="stretch"
        title={scope ? `${scope}\n${worst}` : worst}
        data-stretch={place}
        data-current={place === current}
        style={{ flex: `${count} 1 0` }}
      >
        <svg viewBox={`0 0 ${count} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path className="had" d={barsOf(whole)} />
          <path d={barsOf(own)} />
          <path className="lost" d={barsOf(whole.map((error) => (error < Infinity ? 0 : error)))} />
          {marks
            .filter((mark) => start <= mark.place && mark.place < end)
            .map(({ place: at, role }) => (
              <line
                key={role + at}
                data-role={role}
                x1={at - start + 0.5}
                x2={at - start + 0.5}
                y2={1}
              />
            ))}
        </svg>
        {fittingName(scope, (width * count) / operations.length / CHARACTER)}
      </div>
    );
  }

  return (
    <div
      ref={frame}
      className="overview"
      role="slider"
      tabIndex={0}
      aria-label="Module in the overview of errors"
      aria-valuemin={0}
      aria-valuemax={stretches.length - 1}
      aria-valuenow={Math.max(0, current)}
      aria-valuetext={stretches[current]?.scope || "none"}
      onClick={click}
      onKeyDown={step}
    >
      {stretches.map(renderStretch)}
    </div>
  );
}
