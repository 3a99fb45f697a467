import "./panels.css";
import { Boundary } from "../common/Boundary.tsx";
import { onDemand } from "../common/onDemand.ts";
import { canRun } from "../core/evaluate.ts";
import { plottedSection } from "../formulas/vectors.ts";
import { Inspector } from "../inspector/Inspector.tsx";
import type { Opener } from "../opening/useOpening.ts";
import { RangePanel } from "../pictures/RangePanel.tsx";
import { Obstacles } from "../problems/Obstacles.tsx";
import { Results } from "../results/Results.tsx";
import { ErrorsPanel } from "./ErrorsPanel.tsx";
import { ModelPanel } from "./ModelPanel.tsx";
import type { Bench } from "./useBench.ts";

const PlotPanel = onDemand(async () => (await import("../formulas/PlotPanel.tsx")).PlotPanel);
const LessonIndex = onDemand(async () => (await import("../lessons/LessonIndex.tsx")).LessonIndex);
const LessonPanel = onDemand(async () => (await import("../lessons/LessonPanel.tsx")).LessonPanel);
const LessonForm = onDemand(async () => (await import("../lessons/LessonForm.tsx")).LessonForm);

/** The panels under the table. */
function Pictures({ bench }: { readonly bench: Bench }) {
  const { shows } = bench;
  const plotted = bench.isFormula && shows("plot") && plottedSection(bench.shown);
  return (
    <>
      {plotted && (
        <Boundary>
          <PlotPanel bench={bench} section={plotted} />
        </Boundary>
      )}
      {shows("errors") && <ErrorsPanel bench={bench} />}
      {(shows("range") || shows("inspector")) && (
        <div className="details">
          <Boundary>
            {shows("range") && <RangePanel bench={bench} />}
            {shows("inspector") && <Inspector bench={bench} />}
          </Boundary>
        </div>
      )}
    </>
  );
}

export function Panels({ bench, opener }: { readonly bench: Bench; readonly opener: Opener }) {
  const { state, report, isFormula } = bench;
  const { id, study } = state.work;
  if (state.showsIndex) {
    return (
      <Boundary>
        <LessonIndex work={state.work} onAction={bench.dispatch} />
      </Boundary>
    );
  }
  const isRunnable = report !== null && canRun(report);
  const model = bench.shows("model") && <ModelPanel bench={bench} onFiles={opener.openFiles} />;
  const Lesson = study?.isWriting ? LessonForm : LessonPanel;
  return (
    <div className="panels" key={id} data-formula={isFormula} data-lesson={study !== undefined}>
      {study ? (
        <section className="panel lesson" aria-label="Lesson">
          <Boundary>
            <Lesson bench={bench} study={study} />
          </Boundary>
        </section>
      ) : (
        model
      )}
      <div className="answers" data-stale={bench.isStale}>
        {study && model}
        <section className="panel answer" aria-label="Results" aria-busy={bench.isStale}>
          <Boundary>
            {isRunnable ? (
              <Results bench={bench} onObserved={opener.observe} />
            ) : (
              <Obstacles bench={bench} />
            )}
          </Boundary>
        </section>
        {isRunnable && !bench.isHidden && <Pictures bench={bench} />}
      </div>
    </div>
  );
}
