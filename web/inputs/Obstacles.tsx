import "../bench/problems.css";
import { Button } from "react-aria-components";
import { ProblemList } from "../bench/ProblemList.tsx";
import type { Bench } from "../bench/useBench.ts";
import type { Work } from "../state/workbench.ts";
import type { Report } from "../workers/session.ts";
import { DimensionsForm } from "./Dimensions.tsx";

function explain(
  { name, binary }: Pick<Work, "name" | "binary">,
  { status, diagnostics }: Report,
): [string, string] {
  const codes = diagnostics.map(({ code }) => code);
  if (codes.every((code) => code === "missing-file")) {
    return [`${name} needs its external data`, "Drop the files that are named below."];
  }
  if (status === "unsupported") {
    return [
      `${name} is not supported`,
      "It may well be sound, but it uses something that ulpscope cannot run.",
    ];
  }
  if (status === "valid" && codes.includes("awaits-inputs")) {
    return [`${name} needs inputs`, "Its shapes depend on them. Drop a file of inputs."];
  }
  if (status === "valid" && codes.includes("limit-exceeded")) {
    return [`${name} is too large to run`, "Make the tensors that are named below smaller."];
  }
  return [
    `${name} is ${status === "invalid" ? "invalid" : "valid, but cannot be run"}`,
    binary
      ? "Choose a problem to see its node."
      : "Choose a problem to see it in the graph or the source. The model is checked again as you type.",
  ];
}

/** Takes the place of the results, and says why there are none. */
export function Obstacles({ bench }: { readonly bench: Bench }) {
  const { state, report, crash, dispatch, goTo } = bench;
  const { work } = state;
  const [previous] = state.recent;
  const wayBack = previous && !bench.isFormula && (
    <Button className="button" onPress={() => dispatch({ type: "reopen", id: previous.id })}>
      Back to {previous.name}
    </Button>
  );

  if (!report) {
    return (
      <div className="prose">
        <h2>{crash ? `${work.name} could not be checked` : `Checking ${work.name}…`}</h2>
        {crash && <p role="alert">{crash}</p>}
        {crash && wayBack}
      </div>
    );
  }
  if (report.isFormula && report.inputProblems.length > 0 && report.faultyFiles.length === 0) {
    const reset = () => dispatch({ type: "setParameters", parameters: {} });
    return (
      <div className="obstacles">
        <div className="prose">
          <h2>The formula cannot run with these parameters</h2>
          <Button className="button" onPress={reset}>
            Reset them
          </Button>
        </div>
        <ProblemList diagnostics={report.inputProblems} onGoTo={goTo} />
      </div>
    );
  }
  if (report.inputProblems.length > 0) {
    const files = work.drops.flat().filter(({ name }) => report.faultyFiles.includes(name));
    const detach = () => dispatch({ type: "detach", ids: files.map(({ id }) => id) });
    const names = report.faultyFiles.join(", ");
    return (
      <div className="obstacles">
        <div className="prose">
          <h2>
            {names
              ? `The inputs in ${names} cannot be used`
              : Object.keys(work.dimensions).length > 0
                ? "The model cannot run with these sizes"
                : "No random inputs could be generated"}
          </h2>
          <DimensionsForm bench={bench} />
          {names && (
            <Button className="button" onPress={detach}>
              Run without them
            </Button>
          )}
        </div>
        <ProblemList diagnostics={report.inputProblems} />
      </div>
    );
  }
  const [heading, advice] = explain(work.study ? { name: "The formula" } : work, report);
  return (
    <div className="obstacles">
      <div className="prose">
        <h2>{heading}</h2>
        <p>{advice}</p>
        <DimensionsForm bench={bench} />
        {wayBack}
      </div>
      <ProblemList diagnostics={report.diagnostics} onGoTo={goTo} />
    </div>
  );
}
