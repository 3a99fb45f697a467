import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";
import { extentsText } from "./nodes.ts";
import type { Bench } from "./useBench.ts";

/** A menu of the outputs, if there are several. It marks those that some column gets wrong. */
export function OutputChoice({ bench }: { readonly bench: Bench }) {
  const { report, nodes, views, shown, select } = bench;
  const outputs = report?.outputs.map((name, index) => {
    const missed = views.filter(
      ({ comparison, outputs }) =>
        comparison && ["over", "not-finite"].includes(outputs?.[index]?.verdict ?? ""),
    );
    const warning = missed.length > 0 ? ` · ✕ ${missed.map(({ title }) => title).join(", ")}` : "";
    return {
      key: index,
      title: `Output ${index}`,
      detail: `${report.outputNames[index]} · ${extentsText(nodes.get(name)?.shape ?? null)}${warning}`,
      onChoose: () => select({ output: index }),
    };
  });
  return (
    outputs &&
    outputs.length > 1 && <ChoiceMenu label={`Output ${shown.output}`} choices={outputs} isSmall />
  );
}
