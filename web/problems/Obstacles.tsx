import "./problems.css";
import { Button } from "react-aria-components";
import type { Report } from "../core/service.ts";
import type { Place } from "../source/marks.ts";
import type { Action, Workbench } from "../state/workbench.ts";
import { ProblemList } from "./ProblemList.tsx";

interface ObstaclesProps {
  readonly state: Workbench;
  readonly report: Report | null;
  readonly crash: string | null;
  readonly onAction: (action: Action) => void;
  readonly onGoTo: (place: Place) => void;
}

/** Takes the place of the results, and says why there are none. */
export function Obstacles({ state, report, crash, onAction, onGoTo }: ObstaclesProps) {
  const { name, inputs } = state.work;
  const [previous] = state.recent;
  const wayBack = previous && (
    <Button className="button" onPress={() => onAction({ type: "reopen", id: previous.id })}>
      Back to {previous.name}
    </Button>
  );

  if (!report) {
    return (
      <div className="prose">
        <h2>{crash ? `${name} could not be checked` : `Checking ${name}…`}</h2>
        {crash && <p role="alert">{crash}</p>}
        {crash && wayBack}
      </div>
    );
  }
  if (report.status === "runnable") {
    return (
      <div className="obstacles">
        <div className="prose">
          <h2>The inputs in {inputs?.name} cannot be read</h2>
          <Button className="button" onPress={() => onAction({ type: "setInputs", inputs: null })}>
            Run without them
          </Button>
        </div>
        <ProblemList diagnostics={report.inputProblems} />
      </div>
    );
  }
  return (
    <div className="obstacles">
      <div className="prose">
        <h2>
          {name} is {report.status === "invalid" ? "invalid" : "valid, but cannot be run"}
        </h2>
        <p>Choose a problem to see it in the source. The model is checked again as you type.</p>
        {wayBack}
      </div>
      <ProblemList diagnostics={report.diagnostics} onGoTo={onGoTo} />
    </div>
  );
}
