import { useMemo, useState } from "react";
import { BRIEF_MATCH_SECONDS } from "../../workspace/wording/devices.ts";
import { addBeside } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";

/** Which devices and orders of summing give the observed outputs. It takes some tens of runs. */
export function SumMatches({ bench }: { readonly bench: Bench }) {
  const { evaluation, state, views } = bench;
  const { observed } = state.work;
  const [askedOf, setAskedOf] = useState<typeof observed | null>(null);
  const subject = evaluation?.subject;
  const isBrief = (evaluation?.report.prepared?.effort.seconds ?? Infinity) <= BRIEF_MATCH_SECONDS;
  const isWanted = isBrief || askedOf === observed;
  const plans = JSON.stringify(views.flatMap(({ kind, plan }) => (kind === "plan" ? [plan] : [])));
  const question = useMemo(
    () =>
      subject && isWanted
        ? (core: Service) => core.matchSums(subject, JSON.parse(plans), observed)
        : null,
    [subject, isWanted, plans, observed],
  );
  const found = useProbe(question);
  if (!isWanted) {
    return <SmallButton onPress={() => setAskedOf(observed)}>Match devices and orders</SmallButton>;
  }
  if (!found?.ok) {
    const words = found?.diagnostics[0]?.message ?? "Trying devices and orders of summing…";
    return <span className="muted">{words}</span>;
  }
  const best = found.matches[0]?.candidates[0];
  return (
    <>
      <span>{found.message}</span>
      {best && (
        <SmallButton onPress={() => addBeside(bench, best.parts)}>
          Add a column for {best.sums}
        </SmallButton>
      )}
    </>
  );
}
