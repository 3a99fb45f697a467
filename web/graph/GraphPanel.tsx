import "./graph.css";
import { useMemo } from "react";
import type { NodeSummary } from "../../wasm/api/types.ts";
import { keptNodes } from "../../workspace/wording/fixes.ts";
import { scopesOf } from "../bench/modules.ts";
import { columnBehind } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { stylist } from "./appearance.ts";
import { type Box, drawingOf, isFoldable } from "./boxes.ts";
import { Canvas } from "./Canvas.tsx";
import { labelOf } from "./labels.ts";
import { NodeCard, type NodeCardProps } from "./NodeCard.tsx";
import { NodeSearch } from "./NodeSearch.tsx";
import { Overview } from "./Overview.tsx";
import { seriesKey } from "./series.ts";
import { useLayout } from "./useLayout.ts";

/** A graph with more operations than this opens with its modules folded. */
const MOST_UNFOLDED = 40;
/** A plan that keeps more than this leaves their modules folded. */
const MOST_KEPT_REVEALED = 8;

/** The nodes that the selected column keeps in float32. */
function useKept(bench: Bench): NodeSummary[] {
  const { nodes } = bench;
  const names = columnBehind(bench, bench.active)?.keep;
  return useMemo(() => (names ?? []).flatMap((name) => keptNodes(nodes, name)), [names, nodes]);
}

function useDrawing(bench: Bench, kept: readonly NodeSummary[]) {
  const { outline, modules, nodes, state, active, selectedNode } = bench;
  const { folds } = state.view;
  const foldsAll = state.view.foldsAll ?? modules.operations.length > MOST_UNFOLDED;
  const causeName = active?.comparison?.cause?.name ?? null;
  const cause = causeName === null ? undefined : nodes.get(causeName);
  const drawing = useMemo(() => {
    const marked = [selectedNode, cause, ...(kept.length > MOST_KEPT_REVEALED ? [] : kept)];
    const notable = marked.filter((node) => node !== undefined);
    const around = new Set([...notable.flatMap(scopesOf), ...modules.wrappers]);
    // The selected node is always seen, and the cause and the fix unless the user has folded them away.
    function isFolded(scope: string): boolean {
      if (selectedNode && scopesOf(selectedNode).includes(scope)) {
        return false;
      }
      return Object.hasOwn(folds, scope) ? folds[scope] === true : foldsAll && !around.has(scope);
    }
    const revealed = notable.map(({ name }) => name);
    return drawingOf(outline ?? { nodes: [], inputs: [] }, modules, { isFolded, revealed });
  }, [outline, modules, folds, foldsAll, cause, selectedNode, kept]);
  const labels = useMemo(
    () => drawing.boxes.map((box) => labelOf(box, modules)),
    [drawing, modules],
  );
  return { placed: useLayout(drawing, labels), foldsAll };
}

export function GraphPanel({ bench, extract }: Pick<NodeCardProps, "bench" | "extract">) {
  const { report, outline, modules, views, active, selectedNode, focus, select, setView } = bench;
  const { folds } = bench.state.view;
  const kept = useKept(bench);
  const { placed, foldsAll } = useDrawing(bench, kept);
  const canFold = (scope: string) => isFoldable(modules, scope);
  const isAllFolded = foldsAll && !Object.values(folds).includes(false);

  function fold(scope: string) {
    setView({ folds: { ...folds, [scope]: true } });
    if (selectedNode && scopesOf(selectedNode).includes(scope)) {
      select({ node: null });
    }
  }
  function choose({ scopes: [scope, ...others], nodes: [node] }: Box) {
    if (scope === undefined) {
      select({ node: node.name });
    } else {
      setView({ folds: { ...folds, [others.length > 0 ? seriesKey(scope) : scope]: false } });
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
        {[...modules.sizes.keys()].some(canFold) && (
          <SmallButton onPress={() => setView({ foldsAll: !isAllFolded, folds: {} })}>
            {isAllFolded ? "Unfold all" : "Fold all"}
          </SmallButton>
        )}
        {report?.prepared && (
          <label className="row muted colour-by">
            Error made in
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
      {modules.operations.length > MOST_UNFOLDED && <Overview bench={bench} kept={kept} />}
      <div className="stacked graph-body">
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
            request={bench.destination}
            onChoose={choose}
            onFold={fold}
          />
        )}
        {selectedNode && (
          <NodeCard
            bench={bench}
            node={selectedNode}
            extract={extract}
            scope={scopesOf(selectedNode).findLast(canFold)}
            onFold={fold}
          />
        )}
      </div>
    </>
  );
}
