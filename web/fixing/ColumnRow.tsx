import { type ReactNode, useEffect, useRef, useState } from "react";
import { counted } from "../../workspace/wording/counts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { NARROW, useMedia } from "../ui/useMedia.ts";
import type { Finding } from "./findings.ts";

const SETTLING_MILLISECONDS = 60;
/** More findings would push the other columns out of view. The style sheet has the same number. */
const FEW_FINDINGS = 3;

interface ColumnRowProps {
  readonly bench: Bench;
  readonly view: ColumnView;
  /** The gravest comes first. */
  readonly findings: readonly Finding[];
  readonly renderFinding: (finding: Finding) => ReactNode;
  /** The search for its fix, if there is one. */
  readonly fix: ReactNode;
  /** The column's verdict. */
  readonly children: ReactNode;
}

/** A plan shows its findings while it is selected. Otherwise it counts all but why it fails. */
export function ColumnRow({ bench, view, findings, renderFinding, fix, children }: ColumnRowProps) {
  const isActive = view === bench.active;
  const isOpen = isActive || view.kind !== "plan";
  // On a phone the whole page would scroll, which only a column that was just added may bring about.
  const [isAdded] = useState(isActive && bench.state.selection.column !== null);
  const isNarrow = useMedia(NARROW);
  const isFollowed = isActive && (isAdded || !isNarrow);
  const size = isNarrow || `${findings.length} ${bench.state.view.isInspecting}`;
  const severity = findings[0]?.severity ?? "note";
  const previewed = view.standing?.withinLimit && severity !== "error" ? 0 : 1;
  const waiting = isOpen ? 0 : findings.length - previewed;
  const count =
    previewed > 0
      ? `${waiting} more`
      : counted(waiting, severity === findings.at(-1)?.severity ? severity : "finding");
  const [showsAll, setShowsAll] = useState(false);
  const untold = isOpen && !showsAll ? findings.length - FEW_FINDINGS : 0;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    // After the panel has grown to fit it, if it can.
    const reveal = () => isFollowed && row.current?.scrollIntoView({ block: "nearest" });
    const timer = setTimeout(reveal, SETTLING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [isFollowed, size]);

  return (
    <li
      ref={row}
      className="column-row"
      data-active={isActive}
      data-open={isOpen}
      style={{ borderLeftColor: view.colour }}
    >
      {children}
      {waiting > 0 && (
        <button
          type="button"
          className="more-findings"
          aria-label={`${count} in ${view.title}`}
          onClick={() => bench.select({ column: view.place })}
        >
          {count}
        </button>
      )}
      {findings.length > 0 && (
        <ul data-cut={untold > 0} hidden={waiting === findings.length}>
          {findings.map(renderFinding)}
        </ul>
      )}
      {untold > 0 && (
        <div className="finding-actions untold">
          <SmallButton onPress={() => setShowsAll(true)}>
            {counted(untold, "more finding")}
          </SmallButton>
        </div>
      )}
      {fix}
    </li>
  );
}
