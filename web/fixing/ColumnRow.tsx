import { type ReactNode, useEffect, useRef, useState } from "react";
import { counted } from "../../workspace/wording/counts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import { NARROW, useMedia } from "../ui/useMedia.ts";

const SETTLING_MILLISECONDS = 60;

interface ColumnRowProps {
  readonly bench: Bench;
  readonly view: ColumnView;
  /** The gravest comes first. */
  readonly findings: readonly ReactNode[];
  /** The search for its fix, if there is one. */
  readonly fix: ReactNode;
  /** The column's verdict. */
  readonly children: ReactNode;
}

/** A plan shows all its findings while it is selected. Otherwise it counts all but why it fails. */
export function ColumnRow({ bench, view, findings, fix, children }: ColumnRowProps) {
  const isActive = view === bench.active;
  const isOpen = isActive || view.kind !== "plan";
  // On a phone the whole page would scroll, which only a column that was just added may bring about.
  const [isAdded] = useState(isActive && bench.state.selection.column !== null);
  const isNarrow = useMedia(NARROW);
  const isFollowed = isActive && (isAdded || !isNarrow);
  const size = isNarrow || `${findings.length} ${bench.state.view.isInspecting}`;
  const previewed = view.standing?.withinLimit ? 0 : 1;
  const waiting = isOpen ? 0 : findings.length - previewed;
  const count = previewed > 0 ? `${waiting} more` : counted(waiting, "warning");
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
      {findings.length > 0 && <ul hidden={waiting === findings.length}>{findings}</ul>}
      {fix}
    </li>
  );
}
