import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { hasBodies } from "../bench/modules.ts";
import type { Report } from "../workers/session.ts";

/** A few errors far below the rest would flatten the picture, so this share may lie on its floor. */
const OUTLIERS = 0.02;
/** With more inputs than this, most of them are weights. */
const FEW_INPUTS = 3;

/** With more nodes than this, the picture shows the trend sooner than each node. */
export const MANY_NODES = 100;

export interface Mark {
  readonly place: number;
  /** The error's logarithm to base 10. */
  readonly decade: number;
}

export interface Series {
  readonly view: ColumnView;
  /** The error that nodes have, and the error that they made. An error of 0 has no mark. */
  readonly line: readonly Mark[];
  readonly dots: readonly Mark[];
  /** The place where a column that ends in NaN or an infinity first has one. */
  readonly lostAt: number | null;
  /** The places of NaNs and infinities from which the column goes on with numbers. */
  readonly breaks: readonly number[];
}

/** The nodes that depend on an input. */
function reachedFrom(inputs: readonly NodeName[], nodes: readonly NodeSummary[]): Set<NodeName> {
  const reached = new Set(inputs);
  for (const { name, parents } of nodes) {
    if (parents.some((parent) => reached.has(parent))) {
      reached.add(name);
    }
  }
  return reached;
}

/** Weights, and what follows from them alone, are off the data's path and would make lines jump. */
export function plottedNodes(report: Report | null, views: readonly ColumnView[]): NodeSummary[] {
  const { nodes = [], inputs = [] } = report ?? {};
  const reached = reachedFrom(inputs, nodes);
  const causes = views.map(({ comparison }) => comparison?.cause?.name);
  const isMeasured = (name: NodeName) =>
    views.some(({ statistics }) => statistics.get(name)?.range);
  const isNested = hasBodies(nodes);
  const isOnPath = ({ name, kind }: NodeSummary) => {
    if (inputs.includes(name)) {
      return inputs.length <= FEW_INPUTS;
    }
    return isNested || inputs.length === 0 ? !/const|initializer/i.test(kind) : reached.has(name);
  };
  return nodes.filter(
    (node) => causes.includes(node.name) || (isOnPath(node) && isMeasured(node.name)),
  );
}

/** The largest mark of each so many places. Node by node, a large model's line is a thicket. */
function peaksOf(marks: readonly Mark[], stride: number): Mark[] {
  const peaks = new Map<number, Mark>();
  for (const mark of marks) {
    const group = Math.floor(mark.place / stride);
    if (mark.decade > (peaks.get(group)?.decade ?? -Infinity)) {
      peaks.set(group, mark);
    }
  }
  return [...peaks.values()];
}

export function seriesOf(nodes: readonly NodeSummary[], views: readonly ColumnView[]): Series[] {
  return views
    .filter(({ statistics }) => statistics.size > 0)
    .map((view) => {
      const measured = nodes.map(({ name }) => view.statistics.get(name));
      const marks = (measure: "error" | "errorMade") =>
        measured
          .map((node, place) => ({ place, decade: Math.log10(node?.[measure] ?? 0) }))
          .filter(({ decade }) => Number.isFinite(decade));
      // A mask may overflow harmlessly long before the cause does.
      const cause = nodes.findIndex(({ name }) => name === view.comparison?.cause?.name);
      const first = measured.findIndex((node, place) => place >= cause && node?.error === Infinity);
      const lostAt = view.comparison?.relativeError === Infinity && first >= 0 ? first : null;
      const isBefore = ({ place }: Mark) => place < (lostAt ?? Infinity);
      const line = peaksOf(marks("error").filter(isBefore), Math.ceil(nodes.length / MANY_NODES));
      const breaks = [...measured.keys()].filter(
        (place) => isBefore({ place, decade: 0 }) && measured[place]?.error === Infinity,
      );
      return { view, line, breaks, dots: marks("errorMade").filter(isBefore), lostAt };
    });
}

export function decadesOf(series: readonly Series[]): [least: number, most: number] {
  const decades = series
    .flatMap(({ line, dots }) => (dots.length > MANY_NODES ? line : [...line, ...dots]))
    .map(({ decade }) => decade);
  const sorted = decades.toSorted((a, b) => a - b);
  const least = sorted[Math.floor(sorted.length * OUTLIERS)] ?? 0;
  return [Math.floor(Math.min(least, -2)), Math.ceil(Math.max(sorted.at(-1) ?? 0, 0))];
}

/** Moves labels down until they are `gap` apart. */
export function spreadOut(heights: readonly number[], gap: number): number[] {
  const spread = [...heights];
  let previous = -Infinity;
  for (const [index, height] of [...heights.entries()].toSorted(([, a], [, b]) => a - b)) {
    previous = Math.max(height, previous + gap);
    spread[index] = previous;
  }
  return spread;
}

/** Columns are told apart by how their titles begin. */
export function clipped(title: string, length: number): string {
  return title.length > length ? `${title.slice(0, length - 1)}…` : title;
}
