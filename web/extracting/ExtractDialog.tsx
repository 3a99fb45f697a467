import "./extracting.css";
import { type ReactNode, useCallback, useState } from "react";
import type { Extract, NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { EXTRACT_HOLDS_DATA } from "../../workspace/wording/fixes.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { Message } from "../bench/Message.tsx";
import { refusalText } from "../bench/refusals.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Column } from "../state/columns.ts";
import { newWork, type Work } from "../state/workbench.ts";
import { Button } from "../ui/buttons.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { saveFile, withEnding } from "../ui/saveFile.ts";
import type { Target } from "../workers/exporting.ts";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";
import { NodePicker } from "./NodePicker.tsx";

export interface ExtractProps {
  readonly bench: Bench;
  readonly view: ColumnView;
  /** Without it, the nodes at fault are cut out. */
  readonly selected?: NodeSummary;
  /** The button that shares it. */
  readonly share: (work: Work) => ReactNode;
}

interface ExtractDialogProps extends ExtractProps {
  readonly target: Target;
  readonly onClose: () => void;
}

const AT_FAULT: readonly NodeName[] = [];

interface ResultProps extends Pick<ExtractProps, "bench" | "share"> {
  readonly extract: Extract & { readonly column: Column };
}

function Result({ bench, extract, share }: ResultProps) {
  const file = { name: withEnding(bench.state.work.name, "extract.json"), text: extract.text };
  const work = {
    ...newWork(0, file, "extract"),
    columns: [extract.column],
    limit: extract.limit,
  };
  return (
    <>
      {extract.cause && (
        <p className="extract-cause">
          <Message text={extract.cause.message} bench={bench} />
        </p>
      )}
      <p className="sheet-warning">
        <strong>{EXTRACT_HOLDS_DATA}</strong>
      </p>
      <div className="sheet-row">
        {share(work)}
        <Button onPress={() => saveFile(file.name, file.text)}>Download</Button>
        <Button onPress={() => bench.dispatch({ type: "load", work })}>Open it here</Button>
      </div>
    </>
  );
}

export function ExtractDialog({ target, onClose, ...props }: ExtractDialogProps) {
  const { bench, view, selected, share } = props;
  const [nodes, setNodes] = useState(selected ? [selected.name] : AT_FAULT);
  const [whole, setWhole] = useState(false);
  const outcome = useProbe(
    useCallback((core: Service) => core.extract(target, nodes, whole), [target, nodes, whole]),
  );
  const answer = outcome?.ok ? outcome.message : outcome && refusalText(outcome);
  return (
    <Sheet title={`Extract from ${view.title}`} onClose={onClose}>
      <p className="muted">
        {selected ? "The nodes chosen" : "The nodes at fault"}, with the values that flowed into
        them, as a model of its own.
      </p>
      {selected && (
        <NodePicker bench={bench} view={view} first={selected} chosen={nodes} onChange={setNodes} />
      )}
      <label>
        <input
          type="checkbox"
          checked={whole}
          onChange={(event) => setWhole(event.target.checked)}
        />{" "}
        Leave tensors whole, rather than cut down to the element or row at fault
      </label>
      <p role="status">
        {answer ? <Message text={answer} bench={bench} /> : "Cutting it out, and running it…"}
      </p>
      {outcome?.ok && <Result bench={bench} extract={outcome} share={share} />}
    </Sheet>
  );
}
