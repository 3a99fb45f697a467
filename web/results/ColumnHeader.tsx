import "./columns.css";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import { BitStrip } from "./BitStrip.tsx";
import { ColumnMenu } from "./ColumnMenu.tsx";
import { errorHere, verdictIn } from "./verdict.ts";

interface ColumnHeaderProps {
  readonly bench: Bench;
  readonly view: ColumnView;
}

/** A lesson's table holds its verdicts. Any other has them above it, and needs only the titles. */
export function ColumnHeader({ bench, view }: ColumnHeaderProps) {
  const { headline, standing, detail, isBad } = verdictIn(bench, view);
  const here = errorHere(bench, view);
  const cell = {
    scope: "col",
    "data-active": view === bench.active && !bench.isHidden,
    style: { boxShadow: `inset 0 3px ${view.colour}` },
  };
  if (!bench.state.work.study) {
    return (
      <th {...cell} className="column-header brief" title={view.title}>
        <div className="clipped">{view.title}</div>
        {here && <div className="muted">error {here}</div>}
      </th>
    );
  }
  return (
    <th {...cell} className="column-header" data-title={view.title}>
      <ColumnMenu bench={bench} view={view} />
      <div className="column-description muted" title={view.description}>
        {view.description}
      </div>
      <div className="row column-type">{view.format && <BitStrip format={view.format} />}</div>
      {bench.shows("reference") && !bench.isHidden && (
        <>
          <div className="verdict" data-bad={isBad}>
            {headline}
          </div>{" "}
          <div className="column-detail muted" data-bad={isBad}>
            {standing}
          </div>{" "}
          <div className="column-detail column-figures muted">
            {here ? `error ${here} at this node` : detail}
          </div>
        </>
      )}
    </th>
  );
}
