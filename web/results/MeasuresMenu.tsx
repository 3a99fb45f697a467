import { Button, Dialog, DialogTrigger, Popover } from "react-aria-components";
import type { OutputKind, TaskMeasures } from "../../wasm/api/types.ts";
import {
  ANY_OUTPUT,
  hasTaskLimit,
  KIND_TITLES,
  OUTPUT_KINDS,
} from "../../workspace/wording/measures.ts";
import type { Bench } from "../bench/useBench.ts";
import { LimitField } from "./LimitField.tsx";

const LIMITS = [
  { key: "maxKl", label: "KL divergence at most", least: 0, most: Infinity },
  { key: "minAgreement", label: "Top-1 agreement at least", least: 0, most: 1 },
  { key: "minCosine", label: "Cosine similarity at least", least: -1, most: 1 },
] as const;

interface KindChoiceProps {
  readonly bench: Bench;
  readonly onChange: (outputKinds: TaskMeasures["outputKinds"]) => void;
}

function KindChoice({ bench, onChange }: KindChoiceProps) {
  const { state, report, shown, evaluation } = bench;
  const name = report?.outputNames[shown.output] ?? ANY_OUTPUT;
  const stated = new Map(Object.entries(state.work.measures?.outputKinds ?? {}));
  const inEffect = evaluation?.reference?.outputs[shown.output]?.kind;

  function choose(kind: OutputKind | "") {
    const others = [...stated].filter(([other]) => other !== name);
    const kinds = kind === "" ? others : [...others, [name, kind] as const];
    onChange(kinds.length > 0 ? Object.fromEntries(kinds) : undefined);
  }

  return (
    <label className="output-kind">
      <span>
        What <code>{name}</code> is
      </span>
      <select
        value={stated.get(name) ?? ""}
        onChange={({ target }) => choose(target.value as OutputKind | "")}
      >
        <option value="">Automatic{inEffect && !stated.has(name) ? ` (${inEffect})` : ""}</option>
        {OUTPUT_KINDS.map((kind) => (
          <option key={kind} value={kind}>
            {KIND_TITLES[kind]}
          </option>
        ))}
      </select>
    </label>
  );
}

/** What the output on show is, and the limits that go by that. */
export function MeasuresMenu({ bench }: { readonly bench: Bench }) {
  const { measures = {} } = bench.state.work;
  const change = (some: TaskMeasures) =>
    bench.dispatch({ type: "setMeasures", measures: { ...measures, ...some } });
  return (
    <DialogTrigger>
      <Button className="button small opens-menu">
        {hasTaskLimit(measures) ? "Measures, with limits" : "Measures"}
      </Button>
      <Popover className="popover" placement="bottom end">
        <Dialog className="measures" aria-label="Measures">
          <KindChoice bench={bench} onChange={(outputKinds) => change({ outputKinds })} />
          {LIMITS.map(({ key, ...field }) => (
            <LimitField
              key={key}
              {...field}
              placeholder="no limit"
              limit={measures[key] ?? null}
              onChange={(limit) => change({ [key]: limit ?? undefined })}
            />
          ))}
          <p className="muted">
            In the outputs that they hold, these take the place of the default error limit. Causes
            and fixes follow them too.
          </p>
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
