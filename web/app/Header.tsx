import { useState } from "react";
import type { Bench } from "../bench/useBench.ts";
import { Entrances } from "../lessons/Entrances.tsx";
import { OpenControls } from "../opening/OpenControls.tsx";
import type { Opener } from "../opening/useOpening.ts";
import { ShareButton } from "../sharing/ShareButton.tsx";
import { IS_EMBEDDED } from "../state/embedding.ts";
import { quietOnDemand } from "../ui/onDemand.tsx";
import { canRun } from "../workers/evaluation.ts";
import { ViewMenu } from "./ViewMenu.tsx";
import { WorkSummary } from "./WorkSummary.tsx";

const WayOut = quietOnDemand(async () => (await import("../sharing/WayOut.tsx")).WayOut);

interface HeaderProps {
  readonly bench: Bench;
  readonly opener: Opener;
  readonly showsWork: boolean;
  readonly onDelete: () => void;
}

function Controls({ bench, opener, showsWork, onDelete }: HeaderProps) {
  const { state, dispatch, report, crash, columns, evaluation } = bench;
  // The menu of a narrow window closes once it has led somewhere.
  const page = `${state.work.id} ${state.showsIndex}`;
  const [openOn, setOpenOn] = useState<string | null>(null);
  const isOpen = openOn === page;
  if (openOn !== null && !isOpen) {
    setOpenOn(null);
  }
  return (
    <>
      <button
        type="button"
        className="button header-menu opens-menu"
        aria-expanded={isOpen}
        onClick={() => setOpenOn(isOpen ? null : page)}
      >
        Menu
      </button>
      <div className="header-links" data-open={isOpen}>
        <ViewMenu bench={bench} />
        <Entrances onAction={dispatch} />
        <OpenControls state={state} opener={opener} onAction={dispatch} onDelete={onDelete} />
      </div>
      {showsWork && (
        <ShareButton
          key={state.work.id}
          state={state}
          defaultColumns={report || crash ? columns : null}
          subject={report && canRun(report) ? evaluation?.subject : undefined}
        />
      )}
    </>
  );
}

export function Header(props: HeaderProps) {
  const { bench, showsWork } = props;
  return (
    <header className="row header">
      <h1>ulpscope</h1>
      {showsWork && <WorkSummary bench={bench} />}
      <div className="header-controls">
        {IS_EMBEDDED ? <WayOut bench={bench} /> : <Controls {...props} />}
      </div>
    </header>
  );
}
