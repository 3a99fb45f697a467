import "./results.css";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import { extentsText, nodeTitle } from "../bench/nodes.ts";
import { OutputChoice } from "../bench/OutputChoice.tsx";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import { countRows, rowOf, selectionAt } from "./rows.ts";
import { ValueTable } from "./ValueTable.tsx";

/** Browsers limit an element's height, so a longer tensor is shown in pages. */
const PAGE_ROWS = 250_000;

const NOTATIONS = { decimals: "Decimals", words: "Bits", ulps: "Ulps", heat: "Heat map" };

const LEGENDS = {
  decimals: (
    <>
      <mark>Underlined</mark> digits differ from float64
    </>
  ),
  words: "The bits, in hexadecimal",
  ulps: "Distance from float64, in last places of each column's format",
  heat: "Pale to red: an error of 1e-8 to 1 times the tensor's RMS. A cross marks NaN or ∞",
};

/** Which tensor the table shows, and how. */
export function TensorTools({ bench }: { readonly bench: Bench }) {
  const { state, shown, selectedNode, isFormula, select, setView } = bench;
  const { node, shape } = shown;
  const isNamed = node && (selectedNode || !isFormula);
  return (
    <>
      {selectedNode && <SmallButton onPress={() => select({ node: null })}>← Output</SmallButton>}
      {!selectedNode && !isFormula && <OutputChoice bench={bench} />}
      <span className="clipped muted output-detail">
        {isNamed && `${nodeTitle(node)} · ${node.kind} · ${extentsText(shape)}`}
      </span>
      <Segments
        label="Notation"
        titles={NOTATIONS}
        chosen={state.view.notation}
        onChoose={(notation) => setView({ notation })}
      />
    </>
  );
}

/** A lesson has its `TensorTools` in the bar of its results. */
export function Values({ bench }: { readonly bench: Bench }) {
  const { shown, select } = bench;
  const total = countRows(shown.sections);
  const start = rowOf(shown) - (rowOf(shown) % PAGE_ROWS);
  const count = Math.min(PAGE_ROWS, total - start);
  const { notation } = bench.state.view;
  const hasLegend = notation !== "decimals" || bench.shows("reference");

  if (bench.isHidden) {
    return <ValueTable bench={bench} start={start} count={count} />;
  }
  return (
    <>
      {!bench.state.work.study && (
        <div className="toolbar">
          <TensorTools bench={bench} />
        </div>
      )}
      {shown.fault && <p className="notice">{shown.fault}</p>}
      <ValueTable bench={bench} start={start} count={count} />
      <div className="flow results-footer muted">
        <span>{counted(total, "element")}</span>
        {total > PAGE_ROWS && (
          <span className="row pager">
            <SmallButton
              isDisabled={start === 0}
              onPress={() => select(selectionAt(shown.sections, start - PAGE_ROWS))}
            >
              Earlier
            </SmallButton>
            {grouped(start + 1)} to {grouped(start + count)}
            <SmallButton
              isDisabled={start + count === total}
              onPress={() => select(selectionAt(shown.sections, start + count))}
            >
              Later
            </SmallButton>
          </span>
        )}
        {hasLegend && <span>{LEGENDS[notation]}</span>}
      </div>
    </>
  );
}
