import type { Panel } from "./workbench.ts";

export const PANEL_TITLES: Readonly<Record<Panel, string>> = {
  model: "Graph and source",
  reference: "Reference and verdicts",
  findings: "Causes and warnings",
  plot: "Plot of a formula's vector",
  errors: "Error through the graph",
  range: "Range",
  inspector: "Inspector",
};

export const PANELS = Object.keys(PANEL_TITLES) as readonly Panel[];
