import "./graph.css";
import { useMemo } from "react";
import type { NodeSummary } from "../../wasm/api/types.ts";
import { keptNodes } from "../../workspace/wording/fixes.ts";
import { scopesOf } from "../bench/nodes.ts";
import { columnBehind } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { stylist } from "./appearance.ts";
import { type Box, drawingOf, foldableScopes } from "./boxes.ts";
import { Canvas } from "./Canvas.tsx";
import { NodeCard, type NodeCardProps } from "./NodeCard.tsx";
import { NodeSearch } from "./NodeSearch.tsx";
import { useLayout } from "./useLayout.ts";

/** A graph with more nodes than this opens with its scopes folded. */
const MOST_UNFOLDED = 40;
/** A plan that keeps more than this leaves their scopes folded. */
const MOST_KEPT_REVEALED = 24;

/** The nodes that the selected column keeps in float32. */
function useKept(bench: Bench): NodeSummary[] {
  const { nodes } = bench;
  const names = columnBehind(bench, bench.active)?.keep;
  return useMemo(() => (names ?? []).flatMap((name) => keptNodes(nodes, name)), [names, nodes]);
}

function useDrawing({ outline, state, focus, selectedNode }: Bench, kept: readonly NodeSummary[]) {
  const { folds } = state.view;
  const foldsAll = state.view.foldsAll ?? (outline?.nodes.length ?? 0) > MOST_UNFOLDED;
  const foldable = useMemo(() => foldableScopes(outline?.nodes ?? []), [outline]);
  const drawing = useMemo(() => {
    const notable = [...(focus ? [focus] : []), ...(kept.length > MOST_KEPT_REVEALED ? [] : kept)];
    const around = notable.flatMap(scopesOf);
    // The selected node is always seen, and the cause and the fix unless the user has folded them away.
    function isFolded(scope: string): boolean {
      if (!foldable.has(scope) || (selectedNode && scopesOf(selectedNode).includes(scope))) {
        return false;
      }
      return Object.hasOwn(folds, scope)
        ? folds[scope] === true
        : foldsAll && !around.includes(scope);
    }
    const weights = notable.filter(({ parents }) => parents.length === 0).map(({ name }) => name);
    return drawingOf(outline?.nodes ?? [], outline?.inputs ?? [], isFolded, weights);
  }, [outline, foldable, folds, foldsAll, focus, selectedNode, kept]);
  return { drawing, foldable, foldsAll };
}

export function GraphPanel({ bench, extract }: Pick<NodeCardProps, "bench" | "extract">) {
  const { report, outline, views, active, selectedNode, focus, destination, select, setView } =
    bench;
  const kept = useKept(bench);
  const { drawing, foldable, foldsAll } = useDrawing(bench, kept);
  const placed = useLayout(drawing);

  function setFolded(scope: string, isFolded: boolean) {
    setView({ folds: { ...bench.state.view.folds, [scope]: isFolded } });
    if (isFolded) {
      select({ node: null });
    }
  }
  function choose({ scope, nodes: [node] }: Box) {
    if (scope === null) {
      select({ node: node.name });
    } else {
      setFolded(scope, false);
    }
  }

  if (!outline || outline.nodes.length === 0) {
    return (
      <p className="prose muted">{outline ? "No nodes could be read." : "Reading the model…"}</p>
    );
  }
  return (
    <>
      <div className="toolbar">
        <NodeSearch nodes={outline.nodes} onFind={bench.goTo} />
        {foldable.size > 0 && (
          <SmallButton onPress={() => setView({ foldsAll: !foldsAll, folds: {} })}>
            {foldsAll ? "Unfold all" : "Fold all"}
          </SmallButton>
        )}
        {report?.prepared && (
          <label className="row muted colour-by">
            Colour: error made in
            <select
              value={active?.place}
              onChange={({ target }) => select({ column: Number(target.value) })}
            >
              {views.map(({ key, place, title }) => (
                <option key={key} value={place}>
                  {title}
                </option>
              ))}
            </select>
          </label>
        )}
      </div>
      {typeof placed === "string" || placed.drawing.boxes.length === 0 ? (
        <p className="prose muted canvas">
          {placed === "failed" ? "The graph could not be laid out." : "Laying out the graph…"}
        </p>
      ) : (
        <Canvas
          {...placed}
          appearanceOf={stylist(bench, kept)}
          selected={selectedNode?.name}
          focus={(focus ?? kept[0])?.name}
          request={destination}
          onChoose={choose}
        />
      )}
      {selectedNode && (
        <NodeCard
          bench={bench}
          node={selectedNode}
          extract={extract}
          scope={scopesOf(selectedNode).findLast((scope) => foldable.has(scope))}
          onFold={(scope) => setFolded(scope, true)}
        />
      )}
    </>
  );
}
