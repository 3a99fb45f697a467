import { useEffect } from "react";
import type { Bench } from "../bench/useBench.ts";
import { ExportMenu } from "../fixing/ExportMenu.tsx";
import { FindingList } from "../fixing/FindingList.tsx";
import { listFindings } from "../fixing/findings.ts";
import { InputNotices } from "../inputs/InputNotices.tsx";
import type { Opener } from "../opening/useOpening.ts";
import { ActivityBar } from "../results/ActivityBar.tsx";
import { ColumnSummary } from "../results/ColumnSummary.tsx";
import { OutOfMemory } from "../results/OutOfMemory.tsx";
import { Toolbar } from "../results/Toolbar.tsx";
import { Values } from "../results/Values.tsx";
import { useSize } from "../ui/useSize.ts";
import { extractOf } from "./extractOf.tsx";

/** In pixels: the bar, and the borders. */
const FRAME = 42;

interface AnswerPanelProps {
  readonly bench: Bench;
  readonly opener: Opener;
  /** Is told the height, in pixels, at which nothing would scroll. */
  readonly onMeasure: (height: number) => void;
}

/** What each column does, why, and the buttons that fix it. */
export function AnswerPanel({ bench, opener, onMeasure }: AnswerPanelProps) {
  const { state, isHidden, views, shows } = bench;
  const { observe, takeReference } = opener;
  const isExplained = shows("findings") || views.some(({ failure }) => failure.length > 0);
  const listing = { bench, extract: extractOf(bench), onReference: takeReference };
  const [noticesRef, notices] = useSize();
  const [rowsRef, rows] = useSize();
  const height = rows.height > 0 ? FRAME + notices.height + rows.height : 0;
  useEffect(() => onMeasure(height), [onMeasure, height]);
  return (
    <div className="panel answer">
      <Toolbar
        bench={bench}
        onObserved={observe}
        onReference={takeReference}
        findingCount={
          isExplained && !state.work.study ? listFindings(views, bench.evaluation).length : 0
        }
        exportMenu={<ExportMenu bench={bench} />}
      />
      {!isHidden && (
        <div ref={noticesRef} className="notices">
          <ActivityBar bench={bench} />
          <OutOfMemory bench={bench} />
          <InputNotices bench={bench} />
        </div>
      )}
      <div className="scroller verdicts">
        {state.work.study ? (
          <>
            <Values bench={bench} />
            {isExplained && !isHidden && <FindingList {...listing} />}
          </>
        ) : (
          <div ref={rowsRef}>
            <FindingList
              {...listing}
              summaryOf={(view) => <ColumnSummary bench={bench} view={view} />}
            />
          </div>
        )}
      </div>
    </div>
  );
}
