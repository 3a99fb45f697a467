import { limitText } from "../../workspace/wording/verdicts.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

/** A model can look healthy only because the last one's columns or limit ask little of it. */
export function InheritedNotice({ bench }: { readonly bench: Bench }) {
  const { state, report, columns, dispatch } = bench;
  const { inheritsFrom, limit } = state.work;
  const missing = report?.defaultPlans.filter(
    (usual) => !columns.some(({ plan }) => plan === usual),
  );
  const taken = [
    state.work.columns !== null && "columns",
    limit !== null && `limit of ${limitText(limit)}`,
  ].filter(Boolean);
  if (inheritsFrom === undefined || !missing || taken.length === 0) {
    return null;
  }
  const settle = (isKept: boolean) => () => dispatch({ type: "settleInherited", isKept });
  return (
    <p className="notice">
      <strong>
        This model has the {taken.join(" and ")} that {inheritsFrom} had.
      </strong>{" "}
      {missing.length > 0 && `Of its defaults, these are not run: ${missing.join("; ")}. `}
      <SmallButton onPress={settle(false)}>Use the defaults</SmallButton>{" "}
      <SmallButton onPress={settle(true)}>Keep these</SmallButton>
    </p>
  );
}
