import { useState } from "react";
import { Button } from "react-aria-components";
import { grouped } from "../../wasm/wording/counts.ts";
import type { Bench } from "../app/useBench.ts";
import { nodeTitle, shortened } from "../common/nodes.ts";
import { type Finding, listFindings } from "./findings.ts";

const SIGNS = { error: "✕", warning: "!", note: "" };
/** Beyond this many findings, those that are not causes wait to be asked for. */
const FEW = 2;

/** The core speaks of an artifact's nodes by number, where the graph shows their labels. */
function withLabels(text: string, nodes: Bench["nodes"]): string {
  return text.replace(/\bnode (\d+)(?= \()/gi, (whole, id) => {
    const label = nodes.get(Number(id))?.label;
    return label ? `\`${label}\`` : whole;
  });
}

function FindingItem({ bench, finding }: { readonly bench: Bench; readonly finding: Finding }) {
  const { severity, views, text } = finding;
  const node = finding.node === null ? undefined : bench.nodes.get(finding.node);
  const pieces = [...withLabels(text, bench.nodes).split("`").entries()];
  return (
    <li data-severity={severity}>
      <p>
        <strong>
          {SIGNS[severity]} {views.map(({ title }) => title).join(", ")}:
        </strong>{" "}
        {pieces.map(([place, piece]) => (place % 2 ? <code key={place}>{piece}</code> : piece))}
      </p>
      {node && (
        <Button
          className="button small"
          onPress={() => {
            bench.select({ column: views[0]?.place ?? null });
            bench.goTo(node.name);
          }}
        >
          Show {shortened(nodeTitle(node), 22)}
        </Button>
      )}
    </li>
  );
}

export function FindingList({ bench }: { readonly bench: Bench }) {
  const { views, evaluation } = bench;
  const [showsAll, setShowsAll] = useState(false);
  const findings = listFindings(views, evaluation?.observed ?? null);
  const listed = findings.filter(
    ({ severity }, place) => showsAll || severity === "error" || place < FEW,
  );
  const plans = views.filter(({ kind }) => kind === "plan");
  const areAllWithin = plans.length > 0 && plans.every(({ comparison }) => comparison?.withinLimit);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
    <ul className="findings" aria-label="Findings" tabIndex={0}>
      {areAllWithin && (
        <li data-severity="good">
          <strong>✓ Every column is within its error limit.</strong>
        </li>
      )}
      {listed.map((finding) => (
        <FindingItem key={finding.text} bench={bench} finding={finding} />
      ))}
      {listed.length < findings.length && (
        <li>
          <Button className="button small" onPress={() => setShowsAll(true)}>
            {grouped(findings.length - listed.length)} more
          </Button>
        </li>
      )}
    </ul>
  );
}
