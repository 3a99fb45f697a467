import { taskLimitTexts } from "../../workspace/wording/measures.ts";
import { limitText } from "../../workspace/wording/verdicts.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

/** A model can look healthy only because the last one's columns or limits ask little of it. */
export function InheritedNotice({ bench }: { readonly bench: Bench }) {
  const { state, report, columns, evaluation, isStale, dispatch } = bench;
  const { inheritsFrom, limit, measures, offeredLimits } = state.work;
  const missing = report?.defaultPlans.filter(
    (usual) => !columns.some(({ plan }) => plan === usual),
  );
  const taken = [
    state.work.columns !== null && "columns",
    limit !== null && `limit of ${limitText(limit)}`,
    ...taskLimitTexts(measures),
  ].filter(Boolean);
  const unsuited = evaluation?.reference && !isStale ? taskLimitTexts(offeredLimits) : [];
  if (inheritsFrom === undefined || !missing || taken.length + unsuited.length === 0) {
    return null;
  }
  const settle = (isKept: boolean) => () => dispatch({ type: "settleInherited", isKept });
  return (
    <p className="notice">
      {taken.length > 0 && (
        <strong>
          This model has the {taken.join(" and ")} that {inheritsFrom} had.{" "}
        </strong>
      )}
      {unsuited.length > 0 &&
        `No output here suits the ${unsuited.join(" or ")} that ${inheritsFrom} had. `}
      {missing.length > 0 && `Of its defaults, these are not run: ${missing.join("; ")}. `}
      {taken.length > 0 && <SmallButton onPress={settle(false)}>Use the defaults</SmallButton>}{" "}
      <SmallButton onPress={settle(true)}>
        {taken.length > 0 ? "Keep these" : "Dismiss"}
      </SmallButton>
    </p>
  );
}
