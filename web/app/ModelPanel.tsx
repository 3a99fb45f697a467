import { useEffect, useRef, useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import { isRefused, MEANING_OF_VERIFIED } from "../../workspace/wording/model.ts";
import { ProblemList } from "../bench/ProblemList.tsx";
import type { Bench } from "../bench/useBench.ts";
import { Sliders } from "../formulas/Sliders.tsx";
import { GraphPanel } from "../graph/GraphPanel.tsx";
import { Inputs } from "../inputs/Inputs.tsx";
import type { Media, Tab as TabName } from "../state/workbench.ts";
import { Boundary } from "../ui/Boundary.tsx";
import { FillButton } from "../ui/FillButton.tsx";
import { onDemand } from "../ui/onDemand.tsx";
import { extractOf } from "./extractOf.tsx";

const SourcePanel = onDemand(async () => (await import("../source/SourcePanel.tsx")).SourcePanel);

interface ModelPanelProps {
  readonly bench: Bench;
  readonly onFiles: (files: readonly File[]) => void;
  readonly onMedia: (change: Partial<Media>) => void;
}

/** Notes are listed with the problems, but a model that has only notes is sound. */
function countProblems(diagnostics: readonly Diagnostic[]): string {
  const notes = diagnostics.filter(({ severity }) => severity === "note").length;
  const problems = grouped(diagnostics.length - notes);
  return notes > 0 ? `${problems} · ${counted(notes, "note")}` : problems;
}

export function ModelPanel({ bench, onFiles, onMedia }: ModelPanelProps) {
  const { state, report, destination, isFormula } = bench;
  // A formula takes no inputs.
  const tab = isFormula && state.view.tab === "inputs" ? "source" : state.view.tab;
  const diagnostics = report?.diagnostics;
  // The editor is loaded when it is first seen. It then stays, and so keeps its undo history.
  const [hasEditor, setHasEditor] = useState(false);
  if (tab === "source" && !hasEditor) {
    setHasEditor(true);
  }
  // Nor is a graph laid out at each keystroke before anyone has looked at it.
  const [hasGraph, setHasGraph] = useState(false);
  if (tab === "graph" && !hasGraph) {
    setHasGraph(true);
  }
  // On a phone this panel lies far below the button that leads to it.
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (destination) {
      panel.current?.scrollIntoView({ block: "nearest" });
    }
  }, [destination]);

  return (
    <Tabs
      ref={panel}
      className="panel model"
      selectedKey={tab}
      onSelectionChange={(chosen) => bench.setView({ tab: chosen as TabName })}
    >
      <div className="bar">
        <TabList className="tabs" aria-label="Model">
          <Tab id="graph">Graph</Tab>
          <Tab id="source">{isFormula ? "Formula" : "Source"}</Tab>
          {!isFormula && <Tab id="inputs">Inputs</Tab>}
          <Tab id="problems">Problems {diagnostics && countProblems(diagnostics)}</Tab>
        </TabList>
        <FillButton title={isFormula ? "formula" : "model"} />
      </div>
      <TabPanel id="graph" className="tab-panel stacked graph-panel" shouldForceMount>
        <Boundary>{hasGraph && <GraphPanel bench={bench} extract={extractOf(bench)} />}</Boundary>
      </TabPanel>
      <TabPanel id="source" className="tab-panel stacked" shouldForceMount>
        {hasEditor && <SourcePanel bench={bench} />}
      </TabPanel>
      <TabPanel id="inputs" className="tab-panel">
        <Inputs bench={bench} onFiles={onFiles} onMedia={onMedia} />
      </TabPanel>
      <TabPanel id="problems" className="tab-panel">
        {diagnostics?.length === 0 && <p className="prose">The checker found no problems.</p>}
        <ProblemList diagnostics={diagnostics ?? []} onGoTo={bench.goTo} />
        {!isFormula && report && !isRefused(report.status) && (
          <p className="prose muted">{MEANING_OF_VERIFIED}</p>
        )}
      </TabPanel>
      <Sliders bench={bench} />
    </Tabs>
  );
}
