import type { NodeSummary } from "../../wasm/api/types.ts";
import { fittingName, leafOf, type Modules, parentOf, stretchesOf } from "../bench/modules.ts";
import { nodeTitle, shortened } from "../bench/nodes.ts";

/** In pixels. */
export const AXIS_HEIGHT = 34;
const CHARACTER = 6.2;
const NODE_LABEL = 74;

interface NodeAxisProps {
  readonly nodes: readonly NodeSummary[];
  readonly modules: Modules;
  /** From a place in `nodes`. */
  readonly x: (place: number) => number;
  readonly floor: number;
}

function NodeNames({ nodes, x, floor }: NodeAxisProps) {
  const stride = Math.ceil(NODE_LABEL / Math.max(1e-3, x(1) - x(0)));
  return nodes.map(
    (node, place) =>
      place % stride === 0 && (
        <text key={node.name} x={x(place)} y={floor + 16} textAnchor="middle">
          {shortened(nodeTitle(node), 11)}
        </text>
      ),
  );
}

/** Bands for the main modules, and under them what holds those. Without modules, it names nodes. */
export function NodeAxis(props: NodeAxisProps) {
  const { nodes, modules, x, floor } = props;
  const stretches = stretchesOf(modules, nodes);
  if (stretches.filter(({ scope }) => scope).length < 2) {
    return <NodeNames {...props} />;
  }
  const edge = (place: number) => x(Math.max(0, Math.min(nodes.length - 1, place - 0.5)));
  const holders = new Map<string, { start: number; end: number }>();
  for (const { scope, start, end } of stretches.filter(
    (each) => !modules.wrappers.has(each.scope),
  )) {
    const holder = parentOf(scope);
    holders.set(holder, { start: holders.get(holder)?.start ?? start, end });
  }
  // A holder that has others inside it would write its name over theirs.
  const innermost = [...holders].filter(
    ([holder]) => holder && ![...holders.keys()].some((other) => other.startsWith(`${holder}/`)),
  );
  return (
    <>
      {stretches.map(({ scope, start, end }, place) => {
        const width = edge(end) - edge(start);
        return (
          <g key={start} transform={`translate(${edge(start)} 0)`}>
            <title>{scope}</title>
            {place % 2 === 1 && <rect className="band" width={width} height={floor} />}
            <text x={width / 2} y={floor + 14} textAnchor="middle">
              {fittingName(scope, width / CHARACTER)}
            </text>
          </g>
        );
      })}
      {innermost.map(([holder, { start, end }]) => (
        <g key={holder} transform={`translate(0 ${floor + 19})`}>
          <line className="grid" x1={edge(start) + 2} x2={edge(end) - 2} />
          <text x={(edge(start) + edge(end)) / 2} y={11} textAnchor="middle">
            {leafOf(holder)}
          </text>
        </g>
      ))}
    </>
  );
}
