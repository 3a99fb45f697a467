import "./columns.css";
import "./summary.css";
import type { ColumnView } from "../bench/columnViews.ts";
import { describeInputSource } from "../bench/inputSource.ts";
import type { Bench } from "../bench/useBench.ts";
import { BitStrip } from "./BitStrip.tsx";
import { ColumnMenu } from "./ColumnMenu.tsx";
import { verdictIn } from "./verdict.ts";

interface ColumnSummaryProps {
  readonly bench: Bench;
  readonly view: ColumnView;
}

/** What all columns are measured against, and on which inputs. */
function ReferenceSummary({ bench, view }: ColumnSummaryProps) {
  const { headline, detail, isBad } = verdictIn(bench, view);
  const source = bench.evaluation && describeInputSource(bench.evaluation);
  return (
    <div className="flow reference-summary" data-title={view.title}>
      <ColumnMenu bench={bench} view={view} />
      {isBad && <strong className="bad">{headline}</strong>}{" "}
      <span className="muted">
        {[view.description, detail, source].filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}

/** One column's verdict, on a line of its own. A click anywhere on it selects the column. */
export function ColumnSummary({ bench, view }: ColumnSummaryProps) {
  if (view.kind === "reference") {
    return <ReferenceSummary bench={bench} view={view} />;
  }
  const { headline, standing, detail, isBad } = verdictIn(bench, view);
  const isJudged = bench.shows("reference");
  const tone = isBad ? "error" : view.standing?.withinLimit ? "good" : "warning";
  return (
    <div className="column-summary" data-title={view.title}>
      <div className="row">
        <ColumnMenu bench={bench} view={view} />
        {view.format && <BitStrip format={view.format} bitWidth={2} />}
      </div>{" "}
      <button
        type="button"
        className="column-verdict"
        title={view.description}
        aria-pressed={view === bench.active}
        aria-label={`${view.title}: ${isJudged ? `${headline} ${standing} ${detail}` : "select"}`}
        onClick={() => bench.select({ column: view.place })}
      >
        {isJudged && (
          <>
            <span className="verdict" data-bad={isBad}>
              {headline}
            </span>{" "}
            <span className="standing" data-severity={tone}>
              {standing}
            </span>{" "}
            <span className="muted">{detail}</span>
          </>
        )}
      </button>{" "}
      <div className="column-plan muted">{view.description}</div>
    </div>
  );
}
