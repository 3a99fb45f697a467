import "./nodes.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { NodeComparison, NodeName } from "../../wasm/api/types.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { nodeText } from "../../workspace/wording/model.ts";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { useNodes } from "../bench/useNodes.ts";
import { alarmsOf, headroomOf, MEASURES, type Order, sortNodes } from "./order.ts";

const ROW_HEIGHT = 26;

function Cells({ node }: { readonly node: NodeComparison | undefined }) {
  const headroom = node ? headroomOf(node) : null;
  const alarms = node ? alarmsOf(node) : [];
  return (
    <>
      <td className="first">{node && errorText(node.errorMade)}</td>
      <td className={alarms.length > 0 ? "bad" : "muted"} title={node?.flags.join(", ")}>
        {(alarms.length > 0 ? alarms : node?.flags)?.join(", ")}
      </td>
      <td className={headroom !== null && headroom < 0 ? "bad" : undefined}>
        {headroom?.toFixed(1)}
      </td>
    </>
  );
}

export function NodeTable({ bench }: { readonly bench: Bench }) {
  const { report, views, focus } = bench;
  const [order, setOrder] = useState<Order | null>(null);
  const plans = views.filter(({ kind }) => kind === "plan");
  useNodes(bench, plans);
  const rows = useMemo(() => sortNodes(report?.nodes ?? [], views, order), [report, views, order]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const visible = virtualizer.getVirtualItems().map(({ index }) => index);
  const first = visible[0] ?? 0;
  const rest = rows.length - first - visible.length;

  const reveal = useEffectEvent((name: NodeName | undefined) => {
    const index = rows.findIndex((node) => node.name === name);
    if (index >= 0 && !scroller.current?.contains(document.activeElement)) {
      virtualizer.scrollToIndex(index, { align: "start" });
    }
  });
  useEffect(() => reveal(focus?.name), [focus?.name]);

  useEffect(() => {
    const box = scroller.current;
    const header = box?.querySelector<HTMLElement>('[data-active="true"]');
    if (box && header) {
      box.scrollLeft = header.offsetLeft + header.offsetWidth - box.clientWidth;
    }
  }, [bench.active?.key]);

  function sortBy(next: Order | null) {
    setOrder(next);
    virtualizer.scrollToOffset(0);
  }

  function renderHeader(column: string, title: string, measure: Order["measure"]) {
    const isSorted = order?.column === column && order.measure === measure;
    // The first click puts the worst on top, and for headroom that is the least.
    const isRising = isSorted ? order.isRising : measure !== "headroom";
    const direction = isRising ? "ascending" : "descending";
    return (
      <th key={measure} scope="col" aria-sort={isSorted ? direction : undefined}>
        <button
          type="button"
          aria-label={`${measure} in ${title}`}
          onClick={() => sortBy({ column, measure, isRising: !isRising })}
        >
          {measure} {isSorted && (isRising ? "↑" : "↓")}
        </button>
      </th>
    );
  }

  return (
    <div className="scroller" ref={scroller}>
      <table className="node-table" aria-label="Nodes" aria-rowcount={rows.length + 2}>
        <thead>
          <tr>
            <th scope="col" rowSpan={2}>
              <button type="button" title="In the order of the file" onClick={() => sortBy(null)}>
                node
              </button>
            </th>
            {plans.map(({ key, title, colour }) => (
              <th
                key={key}
                scope="colgroup"
                colSpan={3}
                data-active={key === bench.active?.key}
                style={{ boxShadow: `inset 0 2px ${colour}` }}
              >
                {title}
              </th>
            ))}
          </tr>
          <tr>
            {plans.map(({ key, title }) =>
              MEASURES.map((measure) => renderHeader(key, title, measure)),
            )}
          </tr>
        </thead>
        <tbody>
          {first > 0 && <tr style={{ height: first * ROW_HEIGHT }} />}
          {rows.slice(first, first + visible.length).map((node, row) => (
            <tr key={node.name} aria-rowindex={first + row + 3} style={{ height: ROW_HEIGHT }}>
              <th scope="row">
                <button
                  type="button"
                  title={nodeText([node], node.name)}
                  aria-pressed={node === bench.selectedNode}
                  onClick={() => bench.goTo(node.name)}
                >
                  {shortened(nodeTitle(node), 20)}
                </button>
              </th>
              {plans.map(({ key, statistics }) => (
                <Cells key={key} node={statistics.get(node.name)} />
              ))}
            </tr>
          ))}
          {rest > 0 && <tr style={{ height: rest * ROW_HEIGHT }} />}
        </tbody>
      </table>
    </div>
  );
}
