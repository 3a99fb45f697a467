import "./results.css";
import { Button } from "react-aria-components";
import { counted, grouped } from "../../wasm/wording/counts.ts";
import { elementCount } from "../../wasm/wording/shapes.ts";
import type { Bench } from "../app/useBench.ts";
import { InputNotices } from "../inputs/InputNotices.tsx";
import { describeInputSource } from "../inputs/source.ts";
import { ActivityBar } from "./ActivityBar.tsx";
import { FindingList } from "./FindingList.tsx";
import { Toolbar } from "./Toolbar.tsx";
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

interface ResultsProps {
  readonly bench: Bench;
  readonly onObserved: (files: readonly File[]) => void;
}

export function Results({ bench, onObserved }: ResultsProps) {
  const { evaluation, shown, select } = bench;
  if (!evaluation) {
    return null;
  }
  const total = elementCount(shown.shape);
  const start = shown.element - (shown.element % PAGE_ROWS);
  const count = Math.min(PAGE_ROWS, total - start);
  const facts = [counted(total, "element"), describeInputSource(evaluation)];

  return (
    <>
      <Toolbar bench={bench} onObserved={onObserved} />
      <ActivityBar bench={bench} />
      <InputNotices evaluation={evaluation} />
      {shown.fault && <p className="notice">{shown.fault}</p>}
      <ValueTable bench={bench} start={start} count={count} />
      <div className="results-footer muted">
        <span>{facts.filter(Boolean).join(" · ")}</span>
        {total > PAGE_ROWS && (
          <span className="pager">
            <Button
              className="button small"
              isDisabled={start === 0}
              onPress={() => select({ element: start - PAGE_ROWS })}
            >
              Earlier
            </Button>
            {grouped(start + 1)} to {grouped(start + count)}
            <Button
              className="button small"
              isDisabled={start + count === total}
              onPress={() => select({ element: start + count })}
            >
              Later
            </Button>
          </span>
        )}
        <span>{LEGENDS[bench.state.view.notation]}</span>
      </div>
      <FindingList bench={bench} />
    </>
  );
}
