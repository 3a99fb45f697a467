import { useState } from "react";
import { targetOf } from "../bench/targets.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { quietOnDemand } from "../ui/onDemand.tsx";
import type { Target } from "../workers/exporting.ts";
import type { ExtractProps } from "./ExtractDialog.tsx";

const ExtractDialog = quietOnDemand(
  async () => (await import("./ExtractDialog.tsx")).ExtractDialog,
);

export function ExtractButton(props: ExtractProps) {
  // It is taken once, so that columns which finish behind the dialog do not start the cut anew.
  const [target, setTarget] = useState<Target | null>(null);
  return (
    <>
      <SmallButton
        aria-haspopup="dialog"
        onPress={() => setTarget(targetOf(props.bench, props.view))}
      >
        Extract…
      </SmallButton>
      {target && <ExtractDialog {...props} target={target} onClose={() => setTarget(null)} />}
    </>
  );
}
