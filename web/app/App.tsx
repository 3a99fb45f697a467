import "./app.css";
import { useEffect, useReducer } from "react";
import { Boundary } from "../common/Boundary.tsx";
import { canRun } from "../core/evaluate.ts";
import { Inspector } from "../inspector/Inspector.tsx";
import { Complaints } from "../opening/Complaints.tsx";
import { DropTarget } from "../opening/DropTarget.tsx";
import { OpenControls } from "../opening/OpenControls.tsx";
import { useOpening } from "../opening/useOpening.ts";
import { RangePanel } from "../pictures/RangePanel.tsx";
import { Obstacles } from "../problems/Obstacles.tsx";
import { Results } from "../results/Results.tsx";
import { useStorage } from "../state/useStorage.ts";
import { type Panel, update, type Workbench } from "../state/workbench.ts";
import { ErrorsPanel } from "./ErrorsPanel.tsx";
import { Header } from "./Header.tsx";
import { ModelPanel } from "./ModelPanel.tsx";
import { useBench } from "./useBench.ts";
import { ViewMenu } from "./ViewMenu.tsx";

export function App({ initial }: { readonly initial: Workbench }) {
  const [state, dispatch] = useReducer(update, initial);
  const { work, view } = state;
  const bench = useBench(state, dispatch);
  const opener = useOpening(work, dispatch);
  const storage = useStorage(state);
  const { report } = bench;
  const isRunnable = report !== null && canRun(report);
  const shows = (panel: Panel) => !view.putAway.includes(panel);

  useEffect(() => {
    document.documentElement.dataset.theme = view.theme;
  }, [view.theme]);

  return (
    <div className="app" data-storage={storage}>
      <Header work={work} report={report} crashed={bench.crash !== null}>
        {storage === "failed" && (
          <span className="muted">This browser is not saving your work.</span>
        )}
        <OpenControls recent={state.recent} opener={opener} onAction={dispatch}>
          <ViewMenu view={view} onChange={bench.setView} />
        </OpenControls>
      </Header>
      <main className="workbench">
        <Complaints complaints={opener.complaints} onDismiss={opener.dismiss} />
        <div className="panels" key={work.id}>
          {shows("model") && <ModelPanel bench={bench} onFiles={opener.openFiles} />}
          <div className="answers" data-stale={bench.isStale}>
            <section className="panel answer" aria-label="Results" aria-busy={bench.isStale}>
              <Boundary>
                {isRunnable ? (
                  <Results bench={bench} onObserved={opener.observe} />
                ) : (
                  <Obstacles bench={bench} />
                )}
              </Boundary>
            </section>
            {isRunnable && shows("errors") && <ErrorsPanel bench={bench} />}
            {isRunnable && (shows("range") || shows("inspector")) && (
              <div className="details">
                <Boundary>
                  {shows("range") && <RangePanel bench={bench} />}
                  {shows("inspector") && <Inspector bench={bench} />}
                </Boundary>
              </div>
            )}
          </div>
        </div>
        <DropTarget onFiles={opener.openFiles} onObserved={isRunnable ? opener.observe : null} />
      </main>
    </div>
  );
}
