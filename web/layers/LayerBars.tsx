import type { LayerSensitivity, Sensitivity } from "../../wasm/api/types.ts";
import {
  effectText,
  inBlocks,
  MEASURE_TITLES,
  nameInBlock,
  shareOfWorst,
} from "../../workspace/wording/measures.ts";
import type { Bench } from "../bench/useBench.ts";

interface LayerBarsProps {
  readonly bench: Bench;
  readonly ranking: Sensitivity;
  readonly isGrouped: boolean;
}

export function LayerBars({ bench, ranking, isGrouped }: LayerBarsProps) {
  const ranks = new Map(ranking.layers.map((layer, place) => [layer, place + 1]));
  const row = (layer: LayerSensitivity) => (
    <tr key={layer.position}>
      <td className="muted">{ranks.get(layer)}</td>
      <th scope="row">
        <button
          type="button"
          aria-pressed={layer.nodes.some((node) => node === bench.selectedNode?.name)}
          onClick={() => bench.goTo(layer.mainNode)}
        >
          {isGrouped ? nameInBlock(layer) : layer.name}
        </button>
      </th>
      <td>{effectText(ranking, layer)}</td>
      <td className="layer-bar">
        <div
          style={{
            width: `${100 * shareOfWorst(ranking, layer)}%`,
            background: Number.isFinite(layer.harm) ? bench.active?.colour : "var(--bad)",
          }}
        />
      </td>
    </tr>
  );
  return (
    <table className="layer-table" aria-label="Layers, the most harmful first">
      <thead>
        <tr className="muted">
          <th scope="col">rank</th>
          <th scope="col">layer</th>
          <th scope="col" colSpan={2}>
            {MEASURE_TITLES[ranking.measure]}, with it alone lowered
          </th>
        </tr>
      </thead>
      {isGrouped ? (
        inBlocks(ranking).map(([block, layers]) => (
          <tbody key={block}>
            <tr>
              <th scope="rowgroup" colSpan={4}>
                {block || "Top level"}
              </th>
            </tr>
            {layers.map(row)}
          </tbody>
        ))
      ) : (
        <tbody>{ranking.layers.map(row)}</tbody>
      )}
    </table>
  );
}
