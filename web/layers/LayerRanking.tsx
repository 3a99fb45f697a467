import "./layers.css";
import { useState } from "react";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import {
  describeBounds,
  MEASURE_NAMES,
  MEASURE_TITLES,
  type MeasureName,
  measured,
  NOTHING_LOWERED,
} from "../../workspace/wording/measures.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import { LayerBars } from "./LayerBars.tsx";
import type { Ranking } from "./useRanking.ts";

interface LayerRankingProps {
  readonly bench: Bench;
  readonly ranking: Ranking;
}

function statusOf({ isOver, soFar, failure }: NonNullable<Ranking["progress"]>): string {
  if (failure !== undefined) {
    return `No ranking: ${failure}`;
  }
  if (!soFar) {
    return isOver ? "Cancelled before the first layer." : "Running the whole plan…";
  }
  const { layers, layerCount } = soFar;
  if (layers.length === layerCount) {
    return layerCount > 0 ? describeBounds(soFar) : NOTHING_LOWERED;
  }
  return isOver
    ? `Cancelled after ${grouped(layers.length)} of ${counted(layerCount, "layer")}.`
    : `Trying layer ${grouped(layers.length + 1)} of ${grouped(layerCount)}…`;
}

function MeasureChoice({ bench, ranking }: LayerRankingProps) {
  const chosen = ranking.by ?? ranking.progress?.soFar?.measure;
  const outputs = [...(bench.active?.outputs ?? []), ...(bench.active?.references ?? [])];
  const offered = MEASURE_NAMES.filter(
    (name) => name === chosen || outputs.some((output) => measured(output, name) !== null),
  );
  return (
    <label className="muted">
      Rank by{" "}
      <select
        value={chosen ?? ""}
        onChange={({ target }) => ranking.rankBy(target.value as MeasureName)}
      >
        {chosen === undefined && <option value="">what suits the output</option>}
        {offered.map((name) => (
          <option key={name} value={name}>
            {MEASURE_TITLES[name]}
          </option>
        ))}
      </select>
    </label>
  );
}

export function LayerRanking({ bench, ranking }: LayerRankingProps) {
  const [order, setOrder] = useState<"rank" | "module">("module");
  const { progress } = ranking;
  if (!progress) {
    return <p className="layer-status muted">Select a plan's column that has its verdict.</p>;
  }
  const { isOver, soFar, timeLeft } = progress;
  const isWhole = soFar !== null && soFar.layers.length === soFar.layerCount;
  const hasModules = soFar?.layers.some(({ block }) => block !== "") === true;
  return (
    <>
      <div className="flow layer-status">
        <span role="status">
          <strong>{bench.active?.title}.</strong> {statusOf(progress)}
        </span>
        {!isOver && (
          <>
            <progress aria-label="Ranking" max={soFar?.layerCount} value={soFar?.layers.length} />
            <span className="muted">{timeLeft}</span>
          </>
        )}
        {!isWhole && (
          <SmallButton onPress={isOver ? ranking.restart : ranking.cancel}>
            {isOver ? "Rank again" : "Cancel the ranking"}
          </SmallButton>
        )}
        <MeasureChoice bench={bench} ranking={ranking} />
        {hasModules && (
          <Segments
            label="Order of the layers"
            titles={{ module: "By module", rank: "By rank" }}
            chosen={order}
            onChoose={setOrder}
          />
        )}
      </div>
      {soFar && soFar.layers.length > 0 && (
        <div className="scroller">
          <LayerBars bench={bench} ranking={soFar} isGrouped={hasModules && order === "module"} />
        </div>
      )}
    </>
  );
}
