import "./results.css";
import type { ReactNode } from "react";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import { describeInputSource } from "../bench/inputSource.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { ActivityBar } from "./ActivityBar.tsx";
import { OutOfMemory } from "./OutOfMemory.tsx";
import { countRows, rowOf, selectionAt } from "./rows.ts";
import { Toolbar, type ToolbarProps } from "./Toolbar.tsx";
import { ValueTable } from "./ValueTable.tsx";

/** Browsers limit an element's height, so a longer tensor is shown in pages. */
const PAGE_ROWS = 250_000;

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

interface ResultsProps extends ToolbarProps {
  readonly notices: ReactNode;
  readonly findings: ReactNode;
}

export function Results({ notices, findings, ...toolbar }: ResultsProps) {
  const { bench } = toolbar;
  const { evaluation, shown, select } = bench;
  if (!evaluation) {
    return null;
  }
  const total = countRows(shown.sections);
  const start = rowOf(shown) - (rowOf(shown) % PAGE_ROWS);
  const count = Math.min(PAGE_ROWS, total - start);
  const facts = [counted(total, "element"), describeInputSource(evaluation)];
  const { notation } = bench.state.view;
  const hasLegend = notation !== "decimals" || bench.shows("reference");

  if (bench.isHidden) {
    return (
      <>
        <div className="toolbar">
          <h2>Results</h2>
          <span className="muted">
            They are hidden until you have answered, or asked to see them.
          </span>
        </div>
        <ValueTable bench={bench} start={start} count={count} />
      </>
    );
  }
  return (
    <>
      <Toolbar {...toolbar} />
      <ActivityBar bench={bench} />
      <OutOfMemory bench={bench} />
      {notices}
      {shown.fault && <p className="notice">{shown.fault}</p>}
      <ValueTable bench={bench} start={start} count={count} />
      <div className="flow results-footer muted">
        <span>{facts.filter(Boolean).join(" · ")}</span>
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
      {(bench.shows("findings") || bench.views.some(({ failure }) => failure.length > 0)) &&
        findings}
    </>
  );
}
