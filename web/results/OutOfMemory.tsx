import { extentsText, nodeTitle, shortened } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

function adviceFor({ report }: Bench): string {
  if (report?.isFormula) {
    return "Make it smaller in the formula.";
  }
  const open = report?.dimensions ?? [];
  return open.length > 0
    ? `Give ${open.join(" or ")} a smaller size under Inputs.`
    : "Export the model with a smaller batch or shorter sequences.";
}

/** Says which tensor did not fit, and what can be done about it. */
export function OutOfMemory({ bench }: { readonly bench: Bench }) {
  const refusal = bench.views
    .flatMap(({ failure }) => failure)
    .find(({ code }) => code === "out-of-memory");
  if (!refusal) {
    return null;
  }
  const node = refusal.node === null ? undefined : bench.nodes.get(refusal.node);
  const title = node ? `${nodeTitle(node)} (${extentsText(node.shape)})` : "A tensor";
  return (
    <div className="row activity notice">
      <span role="alert">
        <strong>{title} does not fit in memory.</strong> A run has 4 GiB in all, and holds each
        tensor in float64 too, for the reference. {adviceFor(bench)}
      </span>
      {node && (
        <SmallButton onPress={() => bench.goTo(node.name)}>
          Go to {shortened(nodeTitle(node), 22)}
        </SmallButton>
      )}
    </div>
  );
}
