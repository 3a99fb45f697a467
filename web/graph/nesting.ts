// Open modules are frames. Each is laid out by itself, and is then one large box in the frame around it.
import { BOX_WIDTH } from "./geometry.ts";
import { layOut, type Parents, type Point, type Size } from "./layout.ts";

const PADDING = 9;

/** For each box. */
export interface Structure {
  readonly parents: Parents;
  readonly heights: readonly number[];
  /** Outermost first. */
  readonly frames: readonly (readonly string[])[];
}

export interface Rectangle {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** An edge has a piece in each frame that it passes, and edges that run together share pieces. */
export interface Wire {
  readonly points: readonly Point[];
  /** The boxes at the ends of those edges. */
  readonly ends: readonly number[];
}

export interface Nesting {
  readonly boxes: readonly Rectangle[];
  /** Each comes before those inside it. */
  readonly frames: readonly (Rectangle & { readonly scope: string; readonly depth: number })[];
  readonly wires: readonly Wire[];
  readonly width: number;
  readonly height: number;
}

/** A box by its place, a frame by its module, or where edges cross the top or foot of a frame. */
type Item = number | string;
const [ENTRY, EXIT] = [-1, -2];
const ROOT = "";

/** For each item of one frame: what it reads, and the boxes that each such link joins. */
type Level = Map<Item, Map<Item, Set<number>>>;

/** The value under a key, which is `empty` the first time. */
function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, empty: Value): Value {
  const value = map.get(key) ?? empty;
  map.set(key, value);
  return value;
}

function levelsOf({ parents, frames }: Structure): Map<Item, Level> {
  const levels = new Map<Item, Level>();
  const pathOf = (box: number): Item[] => [ROOT, ...(frames[box] ?? []), box];
  function sourcesOf(frame: Item, item: Item) {
    const level: Level = entryOf(levels, frame, new Map());
    return entryOf(level, item, new Map<Item, Set<number>>());
  }
  function connect(from: number, to: number) {
    const link = (frame: Item = ROOT, source: Item = ROOT, reader: Item = ROOT) =>
      entryOf(sourcesOf(frame, reader), source, new Set<number>()).add(from).add(to);
    const [up, down] = [pathOf(from), pathOf(to)];
    const fork = up.findIndex((item, depth) => item !== down[depth]);
    link(up[fork - 1], up[fork], down[fork]);
    for (let depth = fork + 1; depth < up.length; depth++) {
      link(up[depth - 1], up[depth], EXIT);
    }
    for (let depth = fork + 1; depth < down.length; depth++) {
      link(down[depth - 1], ENTRY, down[depth]);
    }
  }
  for (const box of parents.keys()) {
    const path = pathOf(box);
    for (const [depth, item] of path.slice(1).entries()) {
      sourcesOf(path[depth] ?? ROOT, item);
    }
  }
  for (const [box, reads] of parents.entries()) {
    for (const parent of reads) {
      connect(parent, box);
    }
  }
  return levels;
}

interface Result {
  readonly boxes: Rectangle[];
  readonly frames: Nesting["frames"][number][];
  readonly wires: Wire[];
}

interface Arranged extends Size {
  /** Adds all that it holds, given the middle of its top edge. */
  readonly draw: (at: Point, result: Result, depth: number) => void;
}

/** Ties whatever reads nothing to the entry, and what nothing reads to the exit, to keep those outermost. */
function tied(reads: number[][]): Parents {
  const exit = reads.length - 1;
  const read = new Set(reads.flat());
  const unread = [...reads.keys()].filter((item) => item > 0 && item < exit && !read.has(item));
  return reads.map((sources, item) => {
    if (item === exit) {
      return [...new Set([...sources, ...unread, exit - 1])];
    }
    return item > 0 && sources.length === 0 ? [0] : sources;
  });
}

function arrange(item: Item, levels: Map<Item, Level>, structure: Structure): Arranged {
  if (typeof item === "number") {
    const size =
      item < 0
        ? { width: 1, height: 0 }
        : { width: BOX_WIDTH, height: structure.heights[item] ?? 0 };
    return {
      ...size,
      draw({ x, y }, { boxes }) {
        if (item >= 0) {
          boxes[item] = { ...size, left: x - size.width / 2, top: y };
        }
      },
    };
  }
  const links: Level = levels.get(item) ?? new Map();
  const inner = [...links.keys()].filter((each) => each !== EXIT);
  const items = item === ROOT ? inner : [ENTRY, ...inner, EXIT];
  const places = new Map(items.map((each, place) => [each, place]));
  const reads = items.map((each) =>
    [...(links.get(each)?.keys() ?? [])].flatMap((source) => places.get(source) ?? []),
  );
  const parts = items.map((each) => arrange(each, levels, structure));
  const { centres, edges, ...size } = layOut(item === ROOT ? reads : tied(reads), parts);
  const width = size.width + 2 * PADDING;
  return {
    width,
    height: size.height,
    entry: centres[0]?.x,
    exit: centres.at(-1)?.x,
    draw(at, result, depth) {
      const moved = ({ x, y }: Point) => ({ x: x + at.x, y: y + at.y });
      if (item !== ROOT) {
        result.frames.push({
          scope: item,
          depth,
          left: at.x - width / 2,
          top: at.y,
          width,
          height: size.height,
        });
      }
      for (const { from, to, points } of edges) {
        const ends = links.get(items[to] ?? ROOT)?.get(items[from] ?? ROOT);
        if (ends) {
          result.wires.push({ points: points.map(moved), ends: [...ends] });
        }
      }
      for (const [place, { height, draw }] of parts.entries()) {
        const { x = 0, y = 0 } = centres[place] ?? {};
        draw(moved({ x, y: y - height / 2 }), result, depth + 1);
      }
    },
  };
}

/** It is centred on x = 0, and hangs from y = 0. */
export function nest(structure: Structure): Nesting {
  const { width, height, draw } = arrange(ROOT, levelsOf(structure), structure);
  const result: Result = { boxes: [], frames: [], wires: [] };
  draw({ x: 0, y: 0 }, result, -1);
  return { ...result, width, height };
}
