import type { Bench } from "../bench/useBench.ts";
import { useRanking } from "../layers/useRanking.ts";
import { NodeTable } from "../nodes/NodeTable.tsx";
import { ErrorPicture } from "../pictures/ErrorPicture.tsx";
import { Boundary } from "../ui/Boundary.tsx";
import { onDemand } from "../ui/onDemand.tsx";
import { Segments } from "../ui/Segments.tsx";

const LayerRanking = onDemand(
  async () => (await import("../layers/LayerRanking.tsx")).LayerRanking,
);

const CAPTIONS = {
  picture: "relative to float64 · lines: accumulated · dots: made by the node itself",
  table:
    "the error that each node made, its IEEE flags, and the doublings left before it overflows",
  layers: "what lowering each layer alone does to the output, in the selected column",
};

export function ErrorsPanel({ bench }: { readonly bench: Bench }) {
  const { errorsTab } = bench.state.view;
  const ranking = useRanking(bench, errorsTab === "layers");
  return (
    <section className="panel errors" aria-label="Error through the graph">
      <div className="panel-heading">
        <h2>Error through the graph</h2>
        <span className="muted">{CAPTIONS[errorsTab]}</span>
        <Segments
          label="Show the errors as"
          titles={{ picture: "Picture", table: "Nodes", layers: "Layers" }}
          chosen={errorsTab}
          onChoose={(chosen) => bench.setView({ errorsTab: chosen })}
        />
      </div>
      <Boundary>
        {errorsTab === "picture" && <ErrorPicture bench={bench} />}
        {errorsTab === "table" && <NodeTable bench={bench} />}
        {errorsTab === "layers" && <LayerRanking bench={bench} ranking={ranking} />}
      </Boundary>
    </section>
  );
}
