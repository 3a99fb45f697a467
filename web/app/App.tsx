import "./app.css";
import { useEffect, useReducer, useState } from "react";
import { useBench } from "../bench/useBench.ts";
import { Entrances } from "../lessons/Entrances.tsx";
import { AbsentFiles } from "../opening/AbsentFiles.tsx";
import { Complaints } from "../opening/Complaints.tsx";
import { DropTarget } from "../opening/DropTarget.tsx";
import { OpenControls } from "../opening/OpenControls.tsx";
import { QuestionBar } from "../opening/QuestionBar.tsx";
import { StorageWarning } from "../opening/StorageWarning.tsx";
import { useDiskWatch } from "../opening/useDiskWatch.ts";
import { useHistory } from "../opening/useHistory.ts";
import { useOpening } from "../opening/useOpening.ts";
import { ShareButton } from "../sharing/ShareButton.tsx";
import { IS_EMBEDDED } from "../state/embedding.ts";
import { absentFiles } from "../state/files.ts";
import type { Keeper } from "../state/storage/keeper.ts";
import { useStorage } from "../state/storage/useStorage.ts";
import { update } from "../state/update.ts";
import type { Workbench } from "../state/workbench.ts";
import { quietOnDemand } from "../ui/onDemand.tsx";
import { canRun } from "../workers/evaluation.ts";
import { Panels } from "./Panels.tsx";
import { ViewMenu } from "./ViewMenu.tsx";
import { WorkSummary } from "./WorkSummary.tsx";

const DeleteDialog = quietOnDemand(
  async () => (await import("../opening/DeleteDialog.tsx")).DeleteDialog,
);
const FetchDialog = quietOnDemand(
  async () => (await import("../opening/FetchDialog.tsx")).FetchDialog,
);
const ShelfBar = quietOnDemand(async () => (await import("../opening/ShelfBar.tsx")).ShelfBar);
const WayOut = quietOnDemand(async () => (await import("../sharing/WayOut.tsx")).WayOut);

interface AppProps {
  readonly initial: Workbench;
  /** Null where nothing is to be stored. */
  readonly keeper: Keeper | null;
}

export function App({ initial, keeper }: AppProps) {
  const [state, dispatch] = useReducer(update, initial);
  const { work, view } = state;
  const bench = useBench(state, dispatch);
  const opener = useOpening(work, bench.columns, dispatch);
  const isArriving = useHistory(state, dispatch, opener);
  const storage = useStorage(state, keeper);
  useDiskWatch(work, dispatch);
  const awaitsFiles = !state.showsIndex && absentFiles(work).length > 0;
  const showsWork = !state.showsIndex && !awaitsFiles;
  const [isDeleting, setDeleting] = useState(false);
  const onDelete = () => setDeleting(true);
  const { report, crash, columns, evaluation } = bench;
  const isRunnable = report !== null && canRun(report);

  useEffect(() => {
    document.documentElement.dataset.theme = view.theme;
  }, [view.theme]);

  // Whoever follows a link should not first see other work.
  if (isArriving) {
    return <main className="prose muted">Opening…</main>;
  }
  return (
    <div className="app" data-storage={storage} data-embedded={IS_EMBEDDED}>
      <header className="flow header">
        <h1>ulpscope</h1>
        {showsWork && <WorkSummary bench={bench} />}
        <div className="flow header-controls">
          {IS_EMBEDDED ? (
            <WayOut bench={bench} />
          ) : (
            <>
              <ViewMenu bench={bench} />
              <Entrances onAction={dispatch} />
              <OpenControls state={state} opener={opener} onAction={dispatch} onDelete={onDelete} />
              {showsWork && (
                <ShareButton
                  key={work.id}
                  state={state}
                  defaultColumns={report || crash ? columns : null}
                  subject={isRunnable ? evaluation?.subject : undefined}
                />
              )}
            </>
          )}
        </div>
      </header>
      <main className="workbench" aria-busy={opener.isBusy}>
        <StorageWarning status={storage} onDelete={onDelete} />
        <Complaints opener={opener} />
        <QuestionBar opener={opener} />
        {opener.shelf && showsWork && (
          <ShelfBar shelf={opener.shelf} onChoose={opener.switchModel} />
        )}
        {awaitsFiles ? (
          <AbsentFiles work={work} onFiles={opener.openFiles} onAction={dispatch} />
        ) : (
          <Panels bench={bench} opener={opener} />
        )}
        <DropTarget onFiles={opener.openFiles} onObserved={isRunnable ? opener.observe : null} />
        {isDeleting && (
          <DeleteDialog state={state} onAction={dispatch} onClose={() => setDeleting(false)} />
        )}
        {opener.remote && (
          <FetchDialog snapshot={opener.remote} onAction={dispatch} onClose={opener.dismiss} />
        )}
      </main>
    </div>
  );
}
