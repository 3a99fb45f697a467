import "./results.css";
import { useState } from "react";
import { Button } from "react-aria-components";
import { counted, grouped } from "../../wasm/wording/counts.ts";
import { elementCount } from "../../wasm/wording/shapes.ts";
import { type Evaluation, outputShape } from "../core/evaluate.ts";
import { InputNotices } from "../inputs/InputNotices.tsx";
import { describeInputSource } from "../inputs/source.ts";
import type { Place } from "../source/marks.ts";
import { type Action, REFERENCE_PLAN, type Workbench } from "../state/workbench.ts";
import { FindingList } from "./FindingList.tsx";
import { listFindings } from "./findings.ts";
import { Toolbar } from "./Toolbar.tsx";
import { ValueTable } from "./ValueTable.tsx";

/** Browsers limit an element's height, so a longer output is shown in pages. */
const PAGE_ROWS = 250_000;

interface ResultsProps {
  readonly state: Workbench;
  readonly evaluation: Evaluation;
  readonly onAction: (action: Action) => void;
  readonly onGoTo: (place: Place) => void;
}

export function Results({ state, evaluation, onAction, onGoTo }: ResultsProps) {
  const { report, columns } = evaluation;
  const { notation } = state;
  const plans = [REFERENCE_PLAN, ...state.plans];
  // An edit may have taken away the output, or the page, that was chosen.
  const output = state.output < report.outputs.length ? state.output : 0;
  const shape = outputShape(evaluation, output);
  const total = elementCount(shape);
  const [chosenStart, setStart] = useState(0);
  const start = chosenStart < total ? chosenStart : 0;
  const count = Math.min(PAGE_ROWS, total - start);
  const facts = [counted(total, "element"), describeInputSource(evaluation)];

  return (
    <>
      <Toolbar {...{ evaluation, plans, output, notation, onAction }} />
      <InputNotices evaluation={evaluation} />
      <ValueTable
        key={`${output} ${start}`}
        {...{ plans, columns, output, shape, notation }}
        rows={{ start, count }}
        onRemove={(plan) => onAction({ type: "removeColumn", plan })}
      />
      <FindingList findings={listFindings(evaluation)} onGoTo={onGoTo} />
      <div className="results-footer muted">
        <span>{facts.filter(Boolean).join(" · ")}</span>
        {total > PAGE_ROWS && (
          <span className="pager">
            <Button
              className="button"
              isDisabled={start === 0}
              onPress={() => setStart(start - PAGE_ROWS)}
            >
              Earlier
            </Button>
            {grouped(start + 1)} to {grouped(start + count)}
            <Button
              className="button"
              isDisabled={start + count === total}
              onPress={() => setStart(start + count)}
            >
              Later
            </Button>
          </span>
        )}
        <span>
          Error is relative L2. <mark>Underlined</mark> digits differ from float64.
        </span>
      </div>
    </>
  );
}
