// Repeated blocks, such as a transformer's layers, are drawn as one box.
import { numberingOf, SHORTEST_SERIES } from "../bench/modules.ts";
import type { Box, Drawing } from "./boxes.ts";

/** Blocks may differ by this share of their nodes, as a first one does that also makes the mask. */
const LEEWAY = 0.25;

/** By which a series is folded and unfolded. No module has such a name. */
export function seriesKey(scope: string): string {
  return `${numberingOf(scope)?.stem}/*`;
}

function isNextAfter(earlier: Box, later: Box): boolean {
  const [first, second] = [earlier, later].map(({ scopes }) => numberingOf(scopes[0] ?? ""));
  const difference = Math.abs(earlier.nodes.length - later.nodes.length);
  return (
    Boolean(first && first.stem === second?.stem && first.index + 1 === second.index) &&
    difference <= LEEWAY * earlier.nodes.length
  );
}

function joined([first, ...others]: readonly [Box, ...Box[]]): Box {
  const all = [first, ...others];
  return {
    key: `series ${first.key}`,
    frames: first.frames,
    scopes: all.flatMap(({ scopes }) => scopes),
    nodes: [...first.nodes, ...others.flatMap(({ nodes }) => nodes)],
    servants: [...new Set(all.flatMap(({ servants }) => servants))],
  };
}

/** A series is of folded modules with consecutive numbers, each of which reads the one before. */
export function withSeries({ boxes, parents }: Drawing, isFolded: (key: string) => boolean): Box[] {
  const runs: [Box, ...Box[]][] = [];
  const runEndingAt = new Map<number, [Box, ...Box[]]>();
  for (const [place, box] of boxes.entries()) {
    const before = parents[place]?.find((parent) => {
      const last = runEndingAt.get(parent)?.at(-1);
      return last && isNextAfter(last, box);
    });
    const run = runEndingAt.get(before ?? -1);
    if (run) {
      run.push(box);
    } else {
      runs.push([box]);
    }
    runEndingAt.set(place, run ?? runs.at(-1) ?? [box]);
  }
  // Two blocks are a series too, where others of their kind are drawn apart from them.
  const keys = boxes.flatMap(({ scopes, frames }) => [...scopes, ...frames]);
  const kinds = [...new Set(keys)].map(seriesKey);
  return runs.flatMap((run) => {
    const key = seriesKey(run[0].scopes[0] ?? "");
    const isSeries =
      run.length > 1 && kinds.filter((other) => other === key).length >= SHORTEST_SERIES;
    return isSeries && isFolded(key) ? [joined(run)] : run;
  });
}

/** What block after block reads, such as a mask, is drawn to the first of them that is folded. */
export function withoutBroadcasts(drawing: Drawing): Drawing {
  const { boxes, parents } = drawing;
  const stems = boxes.map(({ scopes: [scope = ""] }) => numberingOf(scope)?.stem);
  const pruned = parents.map((reads, place) => {
    const stem = stems[place];
    const blocks = reads.filter((parent) => stem !== undefined && stems[parent] === stem);
    const shared = blocks.flatMap((block) => parents[block] ?? []);
    // Blocks that read several earlier blocks, as in a DenseNet, keep those edges.
    return reads.filter((parent) => blocks.includes(parent) || !shared.includes(parent));
  });
  return { ...drawing, parents: pruned };
}
