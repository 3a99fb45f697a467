import { useState } from "react";
import { limitText } from "../../workspace/wording/verdicts.ts";
import type { Bench } from "../bench/useBench.ts";

/** A plain field, because a number field would not take "1e-3". */
export function LimitField({ bench }: { readonly bench: Bench }) {
  const { limit } = bench.state.work;
  const [draft, setDraft] = useState<string | null>(null);
  const typed = draft?.trim() ? Number(draft) : null;
  const isValid = typed === null || (Number.isFinite(typed) && typed >= 0);

  function commit() {
    if (draft !== null && isValid) {
      bench.dispatch({ type: "setLimit", limit: typed });
      setDraft(null);
    }
  }

  return (
    <label className="row limit muted">
      Error limit
      <input
        value={draft ?? (limit === null ? "" : limitText(limit))}
        placeholder="by format"
        aria-invalid={!isValid}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => key === "Enter" && commit()}
      />
      {!isValid && (
        <span className="bad" role="alert">
          needs a number from 0 up
        </span>
      )}
    </label>
  );
}
