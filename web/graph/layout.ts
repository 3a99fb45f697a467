import { Graph, layout } from "@dagrejs/dagre";

const RANK_GAP = 24;
/** The cost of a layered layout grows far faster than its size, so a large graph is cut up. */
const BAND_SIZE = 120;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
  /** How far to the right of its middle edges arrive, and leave. */
  readonly entry?: number;
  readonly exit?: number;
}

interface Edge {
  readonly from: number;
  readonly to: number;
  /** From the foot of one box to the head of the other. */
  readonly points: readonly Point[];
}

interface Layout {
  readonly centres: readonly Point[];
  readonly edges: readonly Edge[];
  readonly width: number;
  readonly height: number;
}

/** For each box, the places of the boxes that it reads. */
export type Parents = readonly (readonly number[])[];

/** Runs of boxes in the file's order. An input or weight joins the first band that reads it. */
function bandsOf(parents: Parents): number[][] {
  const order = new Set<number>();
  for (const [box, reads] of parents.entries()) {
    if (reads.length > 0) {
      for (const source of reads.filter((parent) => parents[parent]?.length === 0)) {
        order.add(source);
      }
      order.add(box);
    }
  }
  const bands: number[][] = [[]];
  for (const box of order) {
    const band = bands.at(-1) ?? [];
    band.push(box);
    if (band.length >= BAND_SIZE && parents[box]?.length !== 0) {
      bands.push([]);
    }
  }
  for (const unread of [...parents.keys()].filter((box) => !order.has(box))) {
    if ((bands.at(-1)?.length ?? 0) >= BAND_SIZE) {
      bands.push([]);
    }
    bands.at(-1)?.push(unread);
  }
  return bands.filter((band) => band.length > 0);
}

function layOutBand(band: readonly number[], parents: Parents, sizes: readonly Size[]) {
  const graph = new Graph();
  graph.setGraph({ ranksep: RANK_GAP, nodesep: 10, edgesep: 10 });
  for (const box of band) {
    graph.setNode(String(box), { width: sizes[box]?.width, height: sizes[box]?.height });
  }
  for (const box of band) {
    for (const parent of parents[box]?.filter((other) => graph.hasNode(String(other))) ?? []) {
      graph.setEdge(String(parent), String(box), {});
    }
  }
  layout(graph);
  return graph;
}

/** Bands are stacked, and centred on x = 0. */
export function layOut(parents: Parents, sizes: readonly Size[]): Layout {
  const centres: Point[] = parents.map(() => ({ x: 0, y: 0 }));
  const bends = new Map<string, Point[]>();
  let width = 0;
  let top = 0;
  for (const band of bandsOf(parents)) {
    const graph = layOutBand(band, parents, sizes);
    const size: { width: number; height: number } = graph.graph();
    const moved = ({ x, y }: Point) => ({ x: x - size.width / 2, y: y + top });
    for (const box of band) {
      centres[box] = moved(graph.node(String(box)));
    }
    for (const edge of graph.edges()) {
      bends.set(`${edge.v} ${edge.w}`, graph.edge(edge).points.slice(1, -1).map(moved));
    }
    width = Math.max(width, size.width);
    top += size.height + RANK_GAP;
  }

  const port = (box: number, side: number): Point => {
    const { x = 0, y = 0 } = centres[box] ?? {};
    const { height = 0, entry = 0, exit = 0 } = sizes[box] ?? {};
    return { x: x + (side > 0 ? exit : entry), y: y + (side * height) / 2 };
  };
  const edges = parents.flatMap((reads, to) =>
    reads.map((from) => {
      const between = bends.get(`${from} ${to}`) ?? [];
      // Neighbouring ranks have one bend, which a plain curve does without.
      const points = [port(from, 1), ...(between.length > 1 ? between : []), port(to, -1)];
      return { from, to, points };
    }),
  );
  return { centres, edges, width, height: Math.max(0, top - RANK_GAP) };
}
