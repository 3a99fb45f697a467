import { useState } from "react";
import { limitText } from "../../workspace/wording/verdicts.ts";

interface LimitFieldProps {
  readonly label: string;
  readonly placeholder: string;
  readonly limit: number | null;
  readonly least?: number;
  readonly most?: number;
  readonly onChange: (limit: number | null) => void;
}

/** A plain field, because a number field would not take "1e-3". */
export function LimitField(props: LimitFieldProps) {
  const { label, placeholder, limit, least = 0, most = Infinity, onChange } = props;
  const [draft, setDraft] = useState<string | null>(null);
  const typed = draft?.trim() ? Number(draft) : null;
  const isValid = typed === null || (Number.isFinite(typed) && typed >= least && typed <= most);

  function commit() {
    if (draft !== null && isValid) {
      onChange(typed);
      setDraft(null);
    }
  }

  return (
    <label className="row limit muted">
      {label}
      <input
        value={draft ?? (limit === null ? "" : limitText(limit))}
        placeholder={placeholder}
        aria-invalid={!isValid}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => key === "Enter" && commit()}
      />
      {!isValid && (
        <span className="bad" role="alert">
          needs a number from {least} {most < Infinity ? `to ${most}` : "up"}
        </span>
      )}
    </label>
  );
}
