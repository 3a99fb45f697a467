import "./panels.css";
import type { Bench } from "../bench/useBench.ts";
import { ExportMenu } from "../fixing/ExportMenu.tsx";
import { FindingList } from "../fixing/FindingList.tsx";
import { plottedSection } from "../formulas/vectors.ts";
import { InputNotices } from "../inputs/InputNotices.tsx";
import { Obstacles } from "../inputs/Obstacles.tsx";
import { Inspector } from "../inspector/Inspector.tsx";
import type { Opener } from "../opening/useOpening.ts";
import { RangePanel } from "../pictures/RangePanel.tsx";
import { Results } from "../results/Results.tsx";
import { ShareButton } from "../sharing/ShareButton.tsx";
import { Boundary } from "../ui/Boundary.tsx";
import { onDemand, quietOnDemand } from "../ui/onDemand.tsx";
import { canRun } from "../workers/evaluation.ts";
import { ErrorsPanel } from "./ErrorsPanel.tsx";
import { extractOf } from "./extractOf.tsx";
import { ModelPanel } from "./ModelPanel.tsx";

const PlotPanel = onDemand(async () => (await import("../formulas/PlotPanel.tsx")).PlotPanel);
const NextTokens = quietOnDemand(async () => (await import("../tokens/NextTokens.tsx")).NextTokens);
const LessonIndex = onDemand(async () => (await import("../lessons/LessonIndex.tsx")).LessonIndex);
const LessonPanel = onDemand(async () => (await import("../lessons/LessonPanel.tsx")).LessonPanel);
const LessonForm = onDemand(async () => (await import("../lessons/LessonForm.tsx")).LessonForm);

interface PanelsProps {
  readonly bench: Bench;
  readonly opener: Opener;
}

function Answer({ bench, opener: { observe, takeReference } }: PanelsProps) {
  return (
    <Results
      bench={bench}
      onObserved={observe}
      onReference={takeReference}
      exportMenu={<ExportMenu bench={bench} />}
      notices={<InputNotices bench={bench} />}
      findings={
        <FindingList bench={bench} extract={extractOf(bench)} onReference={takeReference} />
      }
    />
  );
}

/** The panels under the table. */
function Pictures({ bench }: { readonly bench: Bench }) {
  const { shows } = bench;
  const plotted = bench.isFormula && shows("plot") && plottedSection(bench.shown);
  const outputs = bench.evaluation?.reference?.outputs ?? [];
  const ofText = outputs.findIndex(({ nextTokens }) => nextTokens.length > 0);
  return (
    <>
      {ofText >= 0 && <NextTokens bench={bench} output={ofText} />}
      {plotted && <PlotPanel bench={bench} section={plotted} />}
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

export function Panels({ bench, opener }: PanelsProps) {
  const { state, report, isFormula } = bench;
  const { id, study } = state.work;
  if (state.showsIndex) {
    return <LessonIndex bench={bench} />;
  }
  const isRunnable = report !== null && canRun(report);
  const model = bench.shows("model") && (
    <ModelPanel bench={bench} onFiles={opener.openFiles} onMedia={opener.changeMedia} />
  );
  const share = <ShareButton state={state} label="Link for the class" isPrimary />;
  return (
    <div className="panels" key={id} data-formula={isFormula} data-lesson={study !== undefined}>
      {study ? (
        <section className="panel lesson" aria-label="Lesson">
          {study.isWriting ? (
            <LessonForm bench={bench} study={study} share={share} />
          ) : (
            <LessonPanel bench={bench} study={study} />
          )}
        </section>
      ) : (
        model
      )}
      <div className="answers" data-stale={bench.isStale}>
        {study && model}
        <section className="panel answer" aria-label="Results" aria-busy={bench.isStale}>
          <Boundary>
            {isRunnable ? <Answer bench={bench} opener={opener} /> : <Obstacles bench={bench} />}
          </Boundary>
        </section>
        {isRunnable && !bench.isHidden && <Pictures bench={bench} />}
      </div>
    </div>
  );
}
