import "./outputs.css";
import { useMemo, useState } from "react";
import { elementCount } from "../../workspace/wording/shapes.ts";
import { extentsText } from "../bench/nodes.ts";
import { OutputChoice } from "../bench/OutputChoice.tsx";
import type { Bench } from "../bench/useBench.ts";
import { elementsOf } from "../workers/slices.ts";
import { ChangedRows, Classes } from "./Classes.tsx";
import type { Form } from "./forms.ts";
import { Planes } from "./Planes.tsx";
import { Waves } from "./Waves.tsx";

interface OutputPanelProps {
  readonly bench: Bench;
  /** Null where this output is only numbers, though another is more. */
  readonly form: Form | null;
}

/** An output as what it is. Pictures and sound are the selected column's, beside the reference's. */
export function OutputPanel({ bench, form }: OutputPanelProps) {
  const { views, active, report } = bench;
  const { output } = bench.shown;
  const [chosen, setChosen] = useState(0);
  const shape = views[0]?.outputs?.[output]?.tensor.shape ?? [];
  const size = form?.size ?? 1;
  const count = form ? elementCount(shape) / size : 1;
  const part = chosen < count ? chosen : 0;
  const parts = useMemo(
    () =>
      views.map(({ outputs }) => {
        const tensor = outputs?.[output]?.tensor;
        return tensor && elementsOf(tensor, part * size, (part + 1) * size);
      }),
    [views, output, part, size],
  );
  const [reference] = parts;
  const tensor = parts[active?.place ?? 0];
  const pair = tensor && reference && active && { tensor, reference, title: active.title };

  function renderForm() {
    if (!form) {
      return <p className="prose muted">This output is only numbers, which are under Values.</p>;
    }
    if (form.as === "classes") {
      return <Classes bench={bench} rows={parts} />;
    }
    if (!pair) {
      return <p className="prose muted">{active?.title} has no output so far.</p>;
    }
    return form.as === "plane" ? <Planes {...pair} plane={form.plane} /> : <Waves {...pair} />;
  }

  return (
    <section className="stacked" aria-label="Output">
      <div className="toolbar">
        <OutputChoice bench={bench} />
        <span className="clipped muted output-detail">
          {report?.outputNames[output]} · {extentsText(shape)}
        </span>
        {form?.as === "classes" && count > 1 && (
          <ChangedRows bench={bench} classes={size} row={part} onChoose={setChosen} />
        )}
        {count > 1 && (
          <label className="row muted part-choice">
            {form?.as === "classes" ? "Row" : "Sample"}
            <input
              type="number"
              min={0}
              max={count - 1}
              value={part}
              onChange={({ target }) =>
                setChosen(Math.max(0, Math.min(count - 1, Math.floor(target.valueAsNumber) || 0)))
              }
            />
          </label>
        )}
      </div>
      {renderForm()}
    </section>
  );
}
