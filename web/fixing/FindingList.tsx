import "./findings.css";
import { type ReactNode, useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";
import type { NodeSummary } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { Message } from "../bench/Message.tsx";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import { addKeeping, canBeKept, columnBehind } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { onDemand } from "../ui/onDemand.tsx";
import { type Finding, listFindings } from "./findings.ts";
import { useFixSearch } from "./useFixSearch.ts";

const FixPanel = onDemand(async () => (await import("./FixPanel.tsx")).FixPanel);

const SIGNS = { error: "✕", warning: "!", note: "" };
/** Beyond this many findings, those that are not causes wait to be asked for. */
const FEW = 2;

interface FindingListProps {
  readonly bench: Bench;
  /** The button that cuts out a column's nodes at fault. */
  readonly extract: (view: ColumnView) => ReactNode;
  readonly onReference: (files: readonly File[]) => void;
}

interface FindingItemProps extends FindingListProps {
  readonly finding: Finding;
  readonly onFindFix: (view: ColumnView) => void;
}

/** What can be done about a finding in one column. */
function actionsOn(view: ColumnView, node: NodeSummary | undefined, props: FindingItemProps) {
  const { bench, finding, extract, onFindFix } = props;
  const column = columnBehind(bench, view);
  if (!column) {
    return null;
  }
  const name = node?.unquantised ?? String(node?.name);
  const module = node?.module;
  const isUsual = view.standing?.verdict === "usual";
  const mayKeep = node && !column.keep.includes(name) && canBeKept(view, bench, node.name);
  return (
    <>
      {finding.isCause && (
        <SmallButton isPrimary={!isUsual} onPress={() => onFindFix(view)}>
          {isUsual ? "Search for a fix" : "Find the cheapest fix"}
        </SmallButton>
      )}
      {mayKeep && (
        <SmallButton onPress={() => addKeeping(bench, column, [name])}>
          {node.unquantised ? "Leave this pair out" : "Keep it in float32"}
        </SmallButton>
      )}
      {mayKeep &&
        finding.isCause &&
        module &&
        !node.unquantised &&
        !column.keep.includes(module) && (
          <SmallButton onPress={() => addKeeping(bench, column, [module])}>
            Keep its module
          </SmallButton>
        )}
      {finding.isCause && node && extract(view)}
    </>
  );
}

function FindingItem(props: FindingItemProps) {
  const { bench, finding, onReference } = props;
  const { severity, views, text, story } = finding;
  const node = finding.node === null ? undefined : bench.nodes.get(finding.node);
  // Of the columns that share the finding, the selected one is acted on.
  const view = views.find((other) => other === bench.active) ?? views[0];
  return (
    <li className="flow" data-severity={severity}>
      <p>
        <strong>
          {SIGNS[severity]} {views.map(({ title }) => title).join(", ")}:
        </strong>{" "}
        <Message text={text} bench={bench} />
        {finding.isCause && node?.code && (
          <span className="finding-line">
            {node.source}: <code>{node.code}</code>
          </span>
        )}
        {story && (
          <span className="finding-line">
            <Message text={story.message} bench={bench} /> <strong>In your code:</strong>{" "}
            {story.remedy}
          </span>
        )}
      </p>
      <div className="flow finding-actions">
        {node && (
          <SmallButton
            onPress={() => {
              bench.select({ column: view?.place ?? null });
              bench.goTo(node.name);
              const badness = finding.isOfSmallValues ? "relative" : "absolute";
              bench.seekFault({ node: node.name, column: view?.place ?? 0, badness });
            }}
          >
            Show {shortened(nodeTitle(node), 22)}
          </SmallButton>
        )}
        {finding.code === "narrow-weights" && (
          <FileTrigger allowsMultiple onSelect={(chosen) => onReference([...(chosen ?? [])])}>
            <SmallButton>Choose the original…</SmallButton>
          </FileTrigger>
        )}
        {/* A lesson has a fix of its own. */}
        {view && !bench.state.work.study && actionsOn(view, node, props)}
      </div>
    </li>
  );
}

export function FindingList(props: FindingListProps) {
  const { bench } = props;
  const { views, evaluation } = bench;
  const [showsAll, setShowsAll] = useState(false);
  const list = useRef<HTMLUListElement>(null);
  const { search, start } = useFixSearch(bench);
  const findings = listFindings(views, evaluation);
  const listed = findings.filter(
    ({ severity }, place) => showsAll || severity === "error" || place < FEW,
  );
  const judged = views.filter(({ kind }) => kind !== "reference");
  const areAllWithin = judged.length > 0 && judged.every(({ standing }) => standing?.withinLimit);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it. */}
      <ul ref={list} className="findings" aria-label="Findings" tabIndex={0}>
        {areAllWithin && (
          <li className="flow" data-severity="good">
            <strong>✓ Every column is within its error limit.</strong>
          </li>
        )}
        {listed.map((finding) => (
          <FindingItem key={finding.text} {...props} finding={finding} onFindFix={start} />
        ))}
        {listed.length < findings.length && (
          <li className="flow">
            <SmallButton onPress={() => setShowsAll(true)}>
              {grouped(findings.length - listed.length)} more
            </SmallButton>
          </li>
        )}
      </ul>
      {search && <FixPanel bench={bench} search={search} onLeave={() => list.current?.focus()} />}
    </>
  );
}
