import { useCallback, useState } from "react";
import type { NodeName, Step } from "../../wasm/api/types.ts";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import { ulpsText } from "../../workspace/wording/figures.ts";
import { describeFailure, operandsByConcern } from "../../workspace/wording/steps.ts";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import type { Service } from "../workers/service.ts";
import type { Subject } from "../workers/session.ts";
import { useProbe } from "../workers/useAnswer.ts";
import { Block } from "./Block.tsx";

const PAGE = 40;
const MOST_OPERANDS = 4;
const ORDERS = { loss: "Largest loss first", time: "In order" };

/** A step that fails is the greatest loss of all. */
function lossOf({ rounding, flags }: Step): number {
  const isFatal = flags.some((flag) => flag !== "inexact" && flag !== "underflow");
  return isFatal ? Number.MAX_VALUE : Math.abs(rounding?.loss ?? 0);
}

function StepRow({ step }: { readonly step: Step }) {
  const { operation, term, operands, result, rounding, flags } = step;
  const alarms = flags.filter((flag) => flag !== "inexact").join(", ");
  const loss = rounding?.loss
    ? `${rounding.loss > 0 ? "+" : "-"}${ulpsText(Math.abs(rounding.lossInUlps))} ulp`
    : "";
  const exact = rounding && `exactly ${rounding.exact}${rounding.isWhole ? "" : "…"}`;
  const between = rounding?.loss
    ? `, between ${rounding.below.decimal} and ${rounding.above.decimal}`
    : "";
  return (
    <tr title={exact ? exact + between : undefined}>
      <th scope="row">
        {operation}
        {term !== null && ` ${term}`}
      </th>
      <td>
        {operands.map(({ decimal }) => decimal).join(", ")} → <strong>{result.decimal}</strong>{" "}
        <span className="muted">{result.typeName}</span>
      </td>
      <td className={alarms ? "bad" : undefined}>
        {alarms || loss || (rounding && (flags.includes("inexact") ? "inexact" : "exact"))}
      </td>
    </tr>
  );
}

interface StepsProps {
  readonly bench: Bench;
  readonly subject: Subject;
  readonly plan: string;
  readonly node: NodeName;
  readonly element: number;
}

export function Steps({ bench, subject, plan, node, element }: StepsProps) {
  const [order, setOrder] = useState<keyof typeof ORDERS>("loss");
  const [most, setMost] = useState(PAGE);
  const story = useProbe(
    useCallback(
      (core: Service) => core.explain(subject, plan, node, element),
      [subject, plan, node, element],
    ),
  );
  if (!story?.ok) {
    return <p className="muted">{story?.diagnostics[0]?.message ?? "Retracing its steps…"}</p>;
  }
  const { stall, omittedSteps } = story;
  const failure = describeFailure(story);
  const numbered = [...story.steps.entries()];
  const steps =
    order === "loss" ? numbered.toSorted(([, a], [, b]) => lossOf(b) - lossOf(a)) : numbered;
  const sources = [...operandsByConcern(story).slice(0, MOST_OPERANDS).entries()];
  return (
    <>
      {failure && <p className="bad">{failure}</p>}
      {stall && (
        <p className="bad">
          The sum stalls at {stall.sum.decimal}: from term {grouped(stall.term)} on, it does not
          notice {counted(stall.lostTerms, "term")}.
        </p>
      )}
      {story.block && <Block block={story.block} />}
      <div className="flow steps-heading">
        <span className="muted">
          {steps.length === 0
            ? "It is copied, and never rounded here."
            : `Its ${counted(steps.length + omittedSteps, "step")}`}
          {omittedSteps > 0 && `, of which ${grouped(omittedSteps)} are left out`}
        </span>
        {steps.length > 1 && (
          <Segments label="Order of steps" titles={ORDERS} chosen={order} onChoose={setOrder} />
        )}
      </div>
      {steps.length > 0 && (
        <table className="steps" aria-label="Rounding steps">
          <tbody>
            {steps.slice(0, most).map(([number, step]) => (
              <StepRow key={number} step={step} />
            ))}
          </tbody>
        </table>
      )}
      <div className="chips">
        {steps.length > most && (
          <SmallButton onPress={() => setMost(most * 4)}>More steps</SmallButton>
        )}
        {sources.map(([place, { node: name, index, value }]) => {
          const source = bench.nodes.get(name);
          return (
            <SmallButton key={place} onPress={() => bench.select({ node: name, element: index })}>
              Reads {value.decimal} from {source ? shortened(nodeTitle(source), 20) : name}
            </SmallButton>
          );
        })}
      </div>
    </>
  );
}
