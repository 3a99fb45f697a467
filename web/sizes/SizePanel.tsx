import "./sizes.css";
import { type FormEvent, useState } from "react";
import {
  bestPoint,
  describeProgress,
  describeTuning,
  parseSize,
  SIZE_EXAMPLE,
  splitFormats,
  USUAL_FORMATS,
} from "../../workspace/wording/weight-formats.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { isShown } from "./pointColumns.ts";
import { SizeCurve } from "./SizeCurve.tsx";
import type { SizeProgress, SizeSearch } from "./useSizeSearch.ts";

const HALF_PLAN = "float16,compute=float32";

interface SizePanelProps {
  readonly bench: Bench;
  readonly search: SizeSearch;
}

function statusOf(progress: SizeProgress | null): string {
  if (!progress) {
    return "Finds a format for each weight, so that the model is as small as the limits above allow, or as good as a size allows. It takes about one run for each weight.";
  }
  const { isOver, soFar, failure } = progress;
  if (failure !== undefined) {
    return `No search: ${failure}`;
  }
  if (!soFar) {
    return isOver ? "Stopped before the first run." : "Running the reference…";
  }
  return isOver ? describeTuning(soFar).join(" ") : describeProgress(soFar);
}

function WishForm({ bench, search }: SizePanelProps) {
  const wish = search.progress?.request;
  const [formats, setFormats] = useState(wish?.formats.join() ?? USUAL_FORMATS);
  const [size, setSize] = useState(String(wish?.maxBytes ?? ""));
  const [plan, setPlan] = useState(wish?.plan ?? "");
  const maxBytes = size.trim() ? parseSize(size) : undefined;

  function submit(event: FormEvent) {
    event.preventDefault();
    if (maxBytes !== null) {
      search.start({ formats: splitFormats(formats), maxBytes, plan: plan || undefined });
    }
  }

  return (
    <form className="flow size-row muted" onSubmit={submit}>
      <label>
        Formats{" "}
        <input
          required
          spellCheck={false}
          value={formats}
          onChange={({ target }) => setFormats(target.value)}
        />
      </label>
      <label>
        Size at most{" "}
        <input
          size={9}
          placeholder="by the limits"
          aria-invalid={maxBytes === null}
          value={size}
          onChange={({ target }) => setSize(target.value)}
        />
      </label>
      <label>
        The rest in{" "}
        <select value={plan} onChange={({ target }) => setPlan(target.value)}>
          <option value="">the file's types</option>
          <option value={HALF_PLAN}>float16</option>
        </select>
      </label>
      <button type="submit" className="button small primary" disabled={!bench.report?.prepared}>
        Find the formats
      </button>
      {maxBytes === null && (
        <span className="bad" role="alert">
          needs {SIZE_EXAMPLE}
        </span>
      )}
    </form>
  );
}

export function SizePanel({ bench, search }: SizePanelProps) {
  const { progress } = search;
  const soFar = progress?.soFar;
  return (
    <div className="scroller size-panel">
      <WishForm bench={bench} search={search} />
      <div className="flow size-row">
        <span role="status">{statusOf(progress)}</span>
        {progress && !progress.isOver && (
          <>
            <progress aria-label="Search" max={soFar?.expectedTrials} value={soFar?.trials} />
            <SmallButton onPress={search.stop}>
              {soFar && bestPoint(soFar) ? "Take the best so far" : "Stop the search"}
            </SmallButton>
          </>
        )}
      </div>
      {soFar && soFar.points.length > 0 && (
        <SizeCurve
          tuning={soFar}
          isShown={(point) => isShown(bench, point)}
          onChoose={search.show}
        />
      )}
    </div>
  );
}
