import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { counted, grouped } from "../../wasm/wording/counts.ts";
import type { Evaluation } from "../core/evaluate.ts";
import { Inputs } from "../inputs/Inputs.tsx";
import { ProblemList } from "../problems/ProblemList.tsx";
import { Editor } from "../source/Editor.tsx";
import type { Place } from "../source/marks.ts";
import type { Action, Tab as TabName, Workbench } from "../state/workbench.ts";

interface ModelPanelProps {
  readonly state: Workbench;
  readonly evaluation: Evaluation | null;
  readonly destination: Place | null;
  readonly onAction: (action: Action) => void;
  readonly onFiles: (files: readonly File[]) => void;
  readonly onGoTo: (place: Place) => void;
}

/** Notes are listed with the problems, but a model that has only notes is sound. */
function countProblems(diagnostics: readonly Diagnostic[]): string {
  const notes = diagnostics.filter(({ severity }) => severity === "note").length;
  const problems = grouped(diagnostics.length - notes);
  return notes > 0 ? `${problems} · ${counted(notes, "note")}` : problems;
}

export function ModelPanel(props: ModelPanelProps) {
  const { state, evaluation, destination, onAction, onFiles, onGoTo } = props;
  const { work } = state;
  const diagnostics = evaluation?.report.diagnostics;
  // Lines and columns mean nothing in a text that has changed since its check.
  const marks = evaluation?.subject.source === work.text ? diagnostics : undefined;
  const listing = evaluation?.report.listing ?? "";
  return (
    <Tabs
      className="panel model"
      selectedKey={state.tab}
      onSelectionChange={(tab) => onAction({ type: "view", view: { tab: tab as TabName } })}
    >
      <TabList className="tabs" aria-label="Model">
        <Tab id="source">{work.binary ? "Listing" : "Source"}</Tab>
        <Tab id="inputs">Inputs</Tab>
        <Tab id="problems">Problems {diagnostics && countProblems(diagnostics)}</Tab>
      </TabList>
      {/* The editor stays mounted, and so keeps its undo history. */}
      <TabPanel id="source" className="tab-panel" shouldForceMount>
        <Editor
          key={`${work.id} ${listing}`}
          initialText={work.binary ? listing : work.text}
          isReadOnly={work.binary !== undefined}
          diagnostics={marks}
          destination={destination}
          onEdit={(text) => onAction({ type: "edit", text })}
        />
      </TabPanel>
      <TabPanel id="inputs" className="tab-panel">
        <Inputs state={state} evaluation={evaluation} onAction={onAction} onFiles={onFiles} />
      </TabPanel>
      <TabPanel id="problems" className="tab-panel">
        {diagnostics?.length === 0 && <p className="prose">The checker found no problems.</p>}
        <ProblemList diagnostics={diagnostics ?? []} onGoTo={onGoTo} />
      </TabPanel>
    </Tabs>
  );
}
