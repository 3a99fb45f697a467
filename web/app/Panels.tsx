import { Boundary } from "../common/Boundary.tsx";
import { canRun } from "../core/evaluate.ts";
import { Inspector } from "../inspector/Inspector.tsx";
import type { Opener } from "../opening/useOpening.ts";
import { RangePanel } from "../pictures/RangePanel.tsx";
import { Obstacles } from "../problems/Obstacles.tsx";
import { Results } from "../results/Results.tsx";
import type { Panel } from "../state/workbench.ts";
import { ErrorsPanel } from "./ErrorsPanel.tsx";
import { ModelPanel } from "./ModelPanel.tsx";
import type { Bench } from "./useBench.ts";

export function Panels({ bench, opener }: { readonly bench: Bench; readonly opener: Opener }) {
  const { report } = bench;
  const { work, view } = bench.state;
  const isRunnable = report !== null && canRun(report);
  const shows = (panel: Panel) => !view.putAway.includes(panel);
  return (
    <div className="panels" key={work.id}>
      {shows("model") && <ModelPanel bench={bench} onFiles={opener.openFiles} />}
      <div className="answers" data-stale={bench.isStale}>
        <section className="panel answer" aria-label="Results" aria-busy={bench.isStale}>
          <Boundary>
            {isRunnable ? (
              <Results bench={bench} onObserved={opener.observe} />
            ) : (
              <Obstacles bench={bench} />
            )}
          </Boundary>
        </section>
        {isRunnable && shows("errors") && <ErrorsPanel bench={bench} />}
        {isRunnable && (shows("range") || shows("inspector")) && (
          <div className="details">
            <Boundary>
              {shows("range") && <RangePanel bench={bench} />}
              {shows("inspector") && <Inspector bench={bench} />}
            </Boundary>
          </div>
        )}
      </div>
    </div>
  );
}
