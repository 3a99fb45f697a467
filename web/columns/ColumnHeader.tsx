import "./columns.css";
import { useCallback } from "react";
import { Button } from "react-aria-components";
import type { ColumnResult, Service } from "../core/service.ts";
import { useAnswer } from "../core/useAnswer.ts";
import { REFERENCE_PLAN } from "../state/workbench.ts";
import { BitStrip } from "./BitStrip.tsx";
import { describeDistance, type Verdict } from "./verdict.ts";

interface ColumnHeaderProps {
  readonly plan: string;
  /** Undefined while the column runs. */
  readonly result: ColumnResult | undefined;
  readonly output: number;
  readonly onRemove: () => void;
}

function verdictOf({ plan, result, output }: ColumnHeaderProps): Verdict {
  if (!result) {
    return { headline: "Running…", detail: "", isBad: false };
  }
  if (!result.ok) {
    return { headline: "Refused", detail: "the reason is below", isBad: true };
  }
  return plan === REFERENCE_PLAN
    ? { headline: "Reference", detail: "errors are against this", isBad: false }
    : describeDistance(result.distances[output] ?? null);
}

export function ColumnHeader(props: ColumnHeaderProps) {
  const { plan, result, output, onRemove } = props;
  const parsed = useAnswer(useCallback((core: Service) => core.parsePlan(plan), [plan]));
  const { format = null, description = "" } = parsed?.ok ? parsed : {};
  const { headline, detail, isBad } = verdictOf(props);
  return (
    <th scope="col" className="column-header" data-plan={plan}>
      <div className="column-name">
        <span>{plan}</span>
        {plan !== REFERENCE_PLAN && (
          <Button className="remove-column" aria-label={`Remove ${plan}`} onPress={onRemove}>
            ×
          </Button>
        )}
      </div>
      <div className="column-type muted">
        {format ? <BitStrip format={format} /> : result?.ok && `gives ${result.typeNames[output]}`}
      </div>
      <div className="column-description muted" title={description}>
        {description}
      </div>
      <div className="verdict" data-bad={isBad}>
        {headline}
      </div>
      <div className="column-detail muted">{detail}</div>
      <div className="column-flags muted">
        {result?.ok && `flags: ${result.flags.join(", ") || "none"}`}
      </div>
    </th>
  );
}
