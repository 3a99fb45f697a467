import "./app.css";
import { useEffect, useReducer, useState } from "react";
import { useBench } from "../bench/useBench.ts";
import { AbsentFiles } from "../opening/AbsentFiles.tsx";
import { Complaints } from "../opening/Complaints.tsx";
import { DropTarget } from "../opening/DropTarget.tsx";
import { QuestionBar } from "../opening/QuestionBar.tsx";
import { StorageWarning } from "../opening/StorageWarning.tsx";
import { useDiskWatch } from "../opening/useDiskWatch.ts";
import { useHistory } from "../opening/useHistory.ts";
import { useOpening } from "../opening/useOpening.ts";
import { IS_EMBEDDED } from "../state/embedding.ts";
import { FIRST_EXAMPLE } from "../state/examples.ts";
import { absentFiles } from "../state/files.ts";
import type { Keeper } from "../state/storage/keeper.ts";
import { useStorage } from "../state/storage/useStorage.ts";
import { update } from "../state/update.ts";
import type { Workbench } from "../state/workbench.ts";
import { quietOnDemand } from "../ui/onDemand.tsx";
import { canRun } from "../workers/evaluation.ts";
import { Header } from "./Header.tsx";
import { Panels } from "./Panels.tsx";
import { Welcome } from "./Welcome.tsx";

const AddressDialog = quietOnDemand(
  async () => (await import("../opening/AddressDialog.tsx")).AddressDialog,
);
const DeleteDialog = quietOnDemand(
  async () => (await import("../opening/DeleteDialog.tsx")).DeleteDialog,
);
const FetchDialog = quietOnDemand(
  async () => (await import("../opening/FetchDialog.tsx")).FetchDialog,
);
const ShelfBar = quietOnDemand(async () => (await import("../opening/ShelfBar.tsx")).ShelfBar);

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
  const isRunnable = bench.report !== null && canRun(bench.report);
  const isFirstExample = work.origin === "example" && work.name === FIRST_EXAMPLE.name;
  const isStart = isFirstExample && !work.edited && !IS_EMBEDDED;

  useEffect(() => {
    document.documentElement.dataset.theme = view.theme;
  }, [view.theme]);

  // Whoever follows a link should not first see other work.
  if (isArriving) {
    return <main className="prose muted">Opening…</main>;
  }
  return (
    <div className="app" data-storage={storage} data-embedded={IS_EMBEDDED}>
      <Header bench={bench} opener={opener} showsWork={showsWork} onDelete={onDelete} />
      <main className="workbench" aria-busy={opener.isBusy}>
        <StorageWarning status={storage} onDelete={onDelete} />
        <Complaints opener={opener} />
        <QuestionBar opener={opener} />
        {isStart && showsWork && <Welcome opener={opener} onAction={dispatch} />}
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
        {opener.address && (
          <AddressDialog
            key={opener.address}
            address={opener.address}
            onFiles={opener.openFiles}
            onClose={opener.dismiss}
          />
        )}
        {opener.remote && (
          <FetchDialog snapshot={opener.remote} onAction={dispatch} onClose={opener.dismiss} />
        )}
      </main>
    </div>
  );
}
