import "./app.css";
import { useEffect, useReducer } from "react";
import { canRun } from "../core/evaluate.ts";
import { Complaints } from "../opening/Complaints.tsx";
import { DropTarget } from "../opening/DropTarget.tsx";
import { OpenControls } from "../opening/OpenControls.tsx";
import { useOpening } from "../opening/useOpening.ts";
import { useStorage } from "../state/useStorage.ts";
import { update, type Workbench } from "../state/workbench.ts";
import { Header } from "./Header.tsx";
import { Panels } from "./Panels.tsx";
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
        <Panels bench={bench} opener={opener} />
        <DropTarget onFiles={opener.openFiles} onObserved={isRunnable ? opener.observe : null} />
      </main>
    </div>
  );
}
