import "./panels.css";
import { useState } from "react";
import type { Bench } from "../bench/useBench.ts";
import { Obstacles } from "../inputs/Obstacles.tsx";
import type { Opener } from "../opening/useOpening.ts";
import { ShareButton } from "../sharing/ShareButton.tsx";
import type { Study } from "../state/study.ts";
import { Boundary } from "../ui/Boundary.tsx";
import { onDemand } from "../ui/onDemand.tsx";
import { DividersContext, Split } from "../ui/Split.tsx";
import { useMedia } from "../ui/useMedia.ts";
import { canRun } from "../workers/evaluation.ts";
import { AnswerPanel } from "./AnswerPanel.tsx";
import { DetailsPanel, hasDetails } from "./DetailsPanel.tsx";
import { ModelPanel } from "./ModelPanel.tsx";

const LessonIndex = onDemand(async () => (await import("../lessons/LessonIndex.tsx")).LessonIndex);
const LessonPanel = onDemand(async () => (await import("../lessons/LessonPanel.tsx")).LessonPanel);
const LessonForm = onDemand(async () => (await import("../lessons/LessonForm.tsx")).LessonForm);

/** Beside a lesson's text, such a window has no room for the columns. */
const FRAME_SIZED = "(width < 1100px)";

interface PanelsProps {
  readonly bench: Bench;
  readonly opener: Opener;
}

function Results({ bench, opener }: PanelsProps) {
  const { report, isStale, state } = bench;
  const [wanted, setWanted] = useState(0);
  return (
    <section className="results" aria-label="Results" aria-busy={isStale}>
      <Boundary>
        {report && canRun(report) ? (
          <Split
            label="Height of the verdicts"
            orientation="vertical"
            share={state.view.isInspecting ? 42 : 58}
            wanted={wanted}
            first={<AnswerPanel bench={bench} opener={opener} onMeasure={setWanted} />}
            second={hasDetails(bench) && <DetailsPanel bench={bench} />}
          />
        ) : (
          <div className="panel answer">
            <Obstacles bench={bench} />
          </div>
        )}
      </Boundary>
    </section>
  );
}

function Lesson({ bench, study }: { readonly bench: Bench; readonly study: Study }) {
  const share = <ShareButton state={bench.state} label="Link for the class" isPrimary />;
  return (
    <section className="panel lesson" aria-label="Lesson">
      {study.isWriting ? (
        <LessonForm bench={bench} study={study} share={share} />
      ) : (
        <LessonPanel bench={bench} study={study} />
      )}
    </section>
  );
}

/** A model's answer comes first. A formula comes before its answer, and a lesson before both. */
function Arrangement({ bench, opener }: PanelsProps) {
  const { study } = bench.state.work;
  const isFrameSized = useMedia(FRAME_SIZED);
  const results = <Results bench={bench} opener={opener} />;
  const model = bench.shows("model") && (
    <ModelPanel bench={bench} onFiles={opener.openFiles} onMedia={opener.changeMedia} />
  );
  const across = (what: string) =>
    ({ label: `Width of the ${what}`, orientation: "horizontal" }) as const;
  const down = (what: string) =>
    ({ label: `Height of the ${what}`, orientation: "vertical" }) as const;
  if (!study) {
    return bench.isFormula ? (
      <Split key="formula" {...across("formula")} share={35} first={model} second={results} />
    ) : (
      <Split key="model" {...across("results")} share={64} first={results} second={model} />
    );
  }
  const lesson = <Lesson bench={bench} study={study} />;
  if (isFrameSized) {
    // Until the learner has answered, the question needs the room more than the empty table does.
    const top = <Split {...across("text")} share={56} first={lesson} second={model} />;
    return (
      <Split
        key="frame"
        {...down("lesson")}
        share={bench.isHidden ? 76 : 50}
        wanted={Infinity}
        first={top}
        second={results}
      />
    );
  }
  const side = (
    <Split
      {...down("formula")}
      share={bench.state.view.tab === "graph" ? 60 : 36}
      wanted={Infinity}
      first={model}
      second={results}
    />
  );
  return <Split key="lesson" {...across("lesson")} share={32} first={lesson} second={side} />;
}

export function Panels({ bench, opener }: PanelsProps) {
  const { state, isFormula } = bench;
  const { id, study } = state.work;
  const shares = state.view.dividers ?? {};
  if (state.showsIndex) {
    return <LessonIndex bench={bench} />;
  }
  return (
    <div className="panels" key={id} data-formula={isFormula} data-lesson={study !== undefined}>
      <DividersContext value={{ shares, onMove: (dividers) => bench.setView({ dividers }) }}>
        <Arrangement bench={bench} opener={opener} />
      </DividersContext>
    </div>
  );
}
