import "./findings.css";
import { type ReactNode, useRef } from "react";
import { FileTrigger } from "react-aria-components";
import type { NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { Message } from "../bench/Message.tsx";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import { addKeeping, addPromoting, canBeKept, columnBehind } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { columnKey } from "../state/columns.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { onDemand } from "../ui/onDemand.tsx";
import { ColumnRow } from "./ColumnRow.tsx";
import { type Finding, listFindings } from "./findings.ts";
import { headlineOf } from "./headline.ts";
import { SumMatches } from "./SumMatches.tsx";
import { useFixSearch } from "./useFixSearch.ts";

const FixPanel = onDemand(async () => (await import("./FixPanel.tsx")).FixPanel);

const SIGNS = { error: "✕", warning: "!", note: "" };

interface FindingListProps {
  readonly bench: Bench;
  /** The button that cuts out a column's nodes at fault. */
  readonly extract: (view: ColumnView) => ReactNode;
  readonly onReference: (files: readonly File[]) => void;
  /** With it, each column has a row: this, and under it the column's own findings. */
  readonly summaryOf?: (view: ColumnView) => ReactNode;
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
  const promoted = finding.isCause && view.comparison?.cause?.promoted;
  return (
    <>
      {promoted && (
        <SmallButton isPrimary data-fix onPress={() => addPromoting(bench, column, promoted.parts)}>
          Promote its sums
        </SmallButton>
      )}
      {finding.isCause && (
        <SmallButton
          isPrimary={!isUsual && !promoted}
          data-fix={!promoted || undefined}
          onPress={() => onFindFix(view)}
        >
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
  const headline = headlineOf(finding, node);
  // Of the columns that share the finding, the selected one is acted on.
  const view = views.find((other) => other === bench.active) ?? views[0];
  return (
    <li className="flow finding" data-severity={severity}>
      <p>
        <strong className="finding-owner">
          {SIGNS[severity]} {views.map(({ title }) => title).join(", ")}:
        </strong>{" "}
        {headline && <strong className="finding-headline">{headline} </strong>}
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
        {view?.kind === "observed" && severity === "note" && <SumMatches bench={bench} />}
        {/* A lesson has a fix of its own. */}
        {view && !bench.state.work.study && actionsOn(view, node, props)}
      </div>
    </li>
  );
}

/** A warning that several columns share is told once, after them all. */
function isOwn({ views, severity }: Finding, view: ColumnView): boolean {
  return views.includes(view) && (views.length === 1 || severity === "error");
}

export function FindingList(props: FindingListProps) {
  const { bench, summaryOf } = props;
  const { views, evaluation } = bench;
  const list = useRef<HTMLUListElement>(null);
  const { search, start } = useFixSearch(bench);
  const findings = listFindings(views, evaluation);
  const rows = summaryOf ? views : [];
  const shared = findings.filter((finding) => !rows.some((view) => isOwn(finding, view)));
  const judged = views.filter(({ kind }) => kind !== "reference");
  const areAllWithin = judged.length > 0 && judged.every(({ standing }) => standing?.withinLimit);
  const isTold = !summaryOf || bench.shows("findings");
  const item = (finding: Finding) => (
    <FindingItem key={finding.text} {...props} finding={finding} onFindFix={start} />
  );
  const fixPanel = search && (
    <FixPanel bench={bench} search={search} onLeave={() => list.current?.focus()} />
  );
  // The column that holds the fix is put right under it.
  const searched = search && rows.find(({ key }) => key === columnKey(search.request.column));
  const ownOf = (view: ColumnView) =>
    findings
      .filter((finding) => isOwn(finding, view) && (isTold || view.failure.length > 0))
      .map((finding) => ({ ...finding, views: [view] }));
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it. */}
      <ul ref={list} className="findings" aria-label="Findings" tabIndex={0}>
        {rows.map((view) => (
          <ColumnRow
            key={view.key}
            bench={bench}
            view={view}
            findings={ownOf(view)}
            renderFinding={item}
            fix={view === searched && fixPanel}
          >
            {summaryOf?.(view)}
          </ColumnRow>
        ))}
        {areAllWithin && isTold && (
          <li className="flow finding" data-severity="good">
            <strong>✓ Every column is within its limits.</strong>
          </li>
        )}
        {isTold && shared.map(item)}
      </ul>
      {!searched && fixPanel}
    </>
  );
}
