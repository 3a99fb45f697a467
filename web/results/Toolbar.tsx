import type { ReactNode } from "react";
import { counted } from "../../workspace/wording/counts.ts";
import { hasTaskLimit } from "../../workspace/wording/measures.ts";
import type { Bench } from "../bench/useBench.ts";
import { FillButton } from "../ui/FillButton.tsx";
import { AddColumn, type AddColumnProps } from "./AddColumn.tsx";
import { LimitField } from "./LimitField.tsx";
import { MeasuresMenu } from "./MeasuresMenu.tsx";
import { TensorTools } from "./Values.tsx";
import { verdictOf } from "./verdict.ts";

export interface ToolbarProps extends AddColumnProps {
  readonly exportMenu: ReactNode;
  readonly findingCount: number;
}

/** It counts the columns that have scrolled out of view too. */
function tallyOf({ views, shown }: Bench): string {
  const judged = views.filter(({ kind }) => kind !== "reference");
  const failing = judged.filter((view) => verdictOf(view, shown.output, false).isBad).length;
  const passing = judged.filter(({ standing }) => standing?.withinLimit).length;
  const all = counted(judged.length, "column");
  if (failing > 0) {
    return `${failing} of ${all} ${failing === 1 ? "fails" : "fail"}`;
  }
  return passing > 0 ? `${passing} of ${all} ${passing === 1 ? "passes" : "pass"}` : all;
}

/** The bar above the verdicts. */
export function Toolbar({ exportMenu, findingCount, ...props }: ToolbarProps) {
  const { bench } = props;
  const { destination } = bench;
  const { work } = bench.state;
  const isLesson = work.study !== undefined;
  if (bench.isHidden) {
    return (
      <div className="bar">
        <h2>Results</h2>
        <span className="muted">
          They are hidden until you have answered, or asked to see them.
        </span>
      </div>
    );
  }
  return (
    <div className="bar">
      <div className="flow answer-tools">
        <h2 className="tally">
          {bench.shows("reference") ? tallyOf(bench) : "Results"}{" "}
          {findingCount > 0 && <span className="muted">{counted(findingCount, "finding")}</span>}
        </h2>
        {isLesson && <TensorTools bench={bench} />}
        {bench.shows("reference") && (
          <LimitField
            label="Error limit"
            placeholder={hasTaskLimit(work.measures) ? "not set" : "by format"}
            limit={work.limit}
            onChange={(limit) => bench.dispatch({ type: "setLimit", limit })}
          />
        )}
        {bench.shows("reference") && !isLesson && <MeasuresMenu bench={bench} />}
        <AddColumn {...props} />
        {!isLesson && exportMenu}
      </div>
      <FillButton key={destination?.serial} title="results" />
    </div>
  );
}
