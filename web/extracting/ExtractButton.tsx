import { type ReactNode, useState } from "react";
import { Button } from "react-aria-components";
import type { NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { targetOf } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Work } from "../state/workbench.ts";
import { Boundary } from "../ui/Boundary.tsx";
import { onDemand } from "../ui/onDemand.ts";
import type { Target } from "../workers/exporting.ts";

const ExtractDialog = onDemand(async () => (await import("./ExtractDialog.tsx")).ExtractDialog);

interface ExtractButtonProps {
  readonly bench: Bench;
  readonly view: ColumnView;
  /** Without it, the nodes at fault are cut out. */
  readonly selected?: NodeSummary;
  /** The button that shares it. */
  readonly share: (work: Work) => ReactNode;
}

export function ExtractButton({ bench, view, selected, share }: ExtractButtonProps) {
  // It is taken once, so that columns which finish behind the dialog do not start the cut anew.
  const [target, setTarget] = useState<Target | null>(null);
  return (
    <>
      <Button
        className="button small"
        aria-haspopup="dialog"
        onPress={() => setTarget(targetOf(bench, view))}
      >
        Extract…
      </Button>
      {target && (
        <Boundary isQuiet>
          <ExtractDialog
            bench={bench}
            view={view}
            target={target}
            selected={selected}
            share={share}
            onClose={() => setTarget(null)}
          />
        </Boundary>
      )}
    </>
  );
}
