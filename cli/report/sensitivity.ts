import type { LayerSensitivity, Sensitivity } from "../../wasm/api/types.ts";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import {
  describeBounds,
  effectText,
  inBlocks,
  MEASURE_TITLES,
  NOTHING_LOWERED,
  nameInBlock,
  shareOfWorst,
} from "../../workspace/wording/measures.ts";
import { table, withoutEmptyColumns } from "./table.ts";

const BAR_WIDTH = 20;

function describeLayers(ranking: Sensitivity, top: number): string[] {
  const { measure, layers } = ranking;
  const row = (layer: LayerSensitivity) => [
    layer.name,
    layer.weightCount > 0 ? grouped(layer.weightCount) : "",
    measure === "error" ? "" : errorText(layer.relativeError),
    effectText(ranking, layer),
    "#".repeat(Math.round(BAR_WIDTH * shareOfWorst(ranking, layer))),
  ];
  const heading = ["layer, lowered alone", "weights", "error", MEASURE_TITLES[measure], ""];
  const rest = layers.length - top;
  return [
    ...table(withoutEmptyColumns([heading, ...layers.slice(0, top).map(row)])),
    ...(rest > 0 ? [`... and ${grouped(rest)} more, which --top or --json gives`] : []),
  ];
}

/** It says something only where some block has several layers, and there are several blocks. */
function describeBlocks(ranking: Sensitivity, top: number): string[] {
  const blocks = inBlocks(ranking);
  if (blocks.length === 1 || blocks.length === ranking.layers.length) {
    return [];
  }
  const rows = blocks.flatMap(([block, [worst, ...others]]) =>
    worst
      ? [
          [
            block || "(top level)",
            grouped(others.length + 1),
            effectText(ranking, worst),
            nameInBlock(worst),
          ],
        ]
      : [],
  );
  return ["", ...table([["module", "layers", "worst", "in"], ...rows.slice(0, top)])];
}

export function describeRanking(ranking: Sensitivity, top: number): string[] {
  const { layers, layerCount } = ranking;
  if (layerCount === 0) {
    return [NOTHING_LOWERED];
  }
  const ending = `Interrupted after ${grouped(layers.length)} of ${counted(layerCount, "layer")}.`;
  return [
    describeBounds(ranking),
    "",
    ...describeLayers(ranking, top),
    ...describeBlocks(ranking, top),
    ...(layers.length < layerCount ? ["", ending] : []),
  ];
}
