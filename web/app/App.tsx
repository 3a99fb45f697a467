import "./app.css";
import { useCallback, useReducer, useState } from "react";
import { canRun, describeCrash } from "../core/evaluate.ts";
import { useEvaluation } from "../core/useEvaluation.ts";
import { recogniser } from "../core/workers.ts";
import { Complaints } from "../opening/Complaints.tsx";
import { DropTarget } from "../opening/DropTarget.tsx";
import { EXAMPLES } from "../opening/examples.ts";
import { OpenControls } from "../opening/OpenControls.tsx";
import { readFiles } from "../opening/readFiles.ts";
import { Obstacles } from "../problems/Obstacles.tsx";
import { Results } from "../results/Results.tsx";
import type { Place } from "../source/marks.ts";
import { initialWorkbench, update } from "../state/workbench.ts";
import { Header } from "./Header.tsx";
import { ModelPanel } from "./ModelPanel.tsx";

export function App() {
  const [state, dispatch] = useReducer(update, EXAMPLES[0], initialWorkbench);
  const { evaluation, crash, stale } = useEvaluation(state);
  const [complaints, setComplaints] = useState<readonly string[]>([]);
  const [destination, setDestination] = useState<Place | null>(null);

  const { work } = state;
  const openFiles = useCallback(
    async (files: readonly File[]) => {
      try {
        const opening = await readFiles(files, work, recogniser);
        setComplaints(opening.complaints);
        opening.actions.forEach(dispatch);
      } catch (error) {
        setComplaints([describeCrash(error)]);
      }
    },
    [work],
  );

  function goTo(place: Place) {
    dispatch({ type: "view", view: { tab: "source" } });
    // A copy, so that asking for the same place twice moves the cursor twice.
    setDestination({ ...place });
  }

  const shared = { state, onAction: dispatch, onGoTo: goTo };
  return (
    <div className="app">
      <Header work={state.work} report={evaluation?.report ?? null} crashed={crash !== null}>
        <OpenControls recent={state.recent} onFiles={openFiles} onAction={dispatch} />
      </Header>
      <main className="workbench">
        <Complaints complaints={complaints} onDismiss={() => setComplaints([])} />
        <ModelPanel
          {...shared}
          evaluation={evaluation}
          destination={destination}
          onFiles={openFiles}
        />
        <section className="panel answer" aria-label="Results" aria-busy={stale}>
          {evaluation && canRun(evaluation.report) ? (
            <Results {...shared} key={state.work.id} evaluation={evaluation} />
          ) : (
            <Obstacles {...shared} report={evaluation?.report ?? null} crash={crash} />
          )}
        </section>
        <DropTarget onFiles={openFiles} />
      </main>
    </div>
  );
}
