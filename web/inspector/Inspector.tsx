import "./inspector.css";
import { useCallback, useState } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount, positionText } from "../../workspace/wording/shapes.ts";
import { nodeTitle, shortened } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { FillButton } from "../ui/FillButton.tsx";
import type { Service } from "../workers/service.ts";
import { elementsOf } from "../workers/slices.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { Bits } from "./Bits.tsx";
import { NumberLine } from "./NumberLine.tsx";
import { Steps } from "./Steps.tsx";

interface WordProps {
  readonly tensor: Tensor;
  readonly reference: Tensor | undefined;
  readonly element: number;
}

function Word({ tensor, reference, element }: WordProps) {
  // Flips belong to one element of one tensor, and are forgotten with it.
  const [trial, setTrial] = useState({ tensor, element, flips: 0n });
  const flips = trial.tensor === tensor && trial.element === element ? trial.flips : 0n;
  const flip = (mask: bigint) => setTrial({ tensor, element, flips: flips ^ mask });
  const question = useCallback(
    (core: Service) => {
      const one = (whole: Tensor) => elementsOf(whole, element, element + 1);
      return core.inspect(one(tensor), reference && one(reference), flips);
    },
    [tensor, reference, element, flips],
  );
  const report = useAnswer(question);
  if (!report) {
    return null;
  }
  const { format } = report;
  const isOff = flips === 0n && report.ulps !== null && /\d/.test(report.ulps);
  return (
    <>
      {format && <Bits format={format} word={BigInt(report.word)} flips={flips} onFlip={flip} />}
      <p className="flow reading" aria-live="polite">
        <span>
          {report.word} {flips === 0n ? "=" : "would be"} <strong>{report.exact}</strong>
        </span>{" "}
        {report.reference && <span className="muted">float64 {report.reference.decimal}</span>}{" "}
        {isOff && <span className="muted">{report.ulps} ulp</span>}
        {flips !== 0n && <SmallButton onPress={() => flip(flips)}>Undo flips</SmallButton>}
      </p>
      <NumberLine value={report} reference={report.reference} />
    </>
  );
}

export function Inspector({ bench }: { readonly bench: Bench }) {
  const { active, shown, evaluation } = bench;
  const { node, element, tensors, references } = shown;
  const tensor = tensors[active?.place ?? 0];
  const shape = tensor?.shape ?? shown.shape;
  const hasValue = tensor !== undefined && element < elementCount(tensor.shape);
  // The core explains a node's first result, which need not be the output that is shown.
  const outputs = evaluation?.report.outputs ?? [];
  const isFirstResult =
    bench.selectedNode ||
    bench.isFormula ||
    outputs.filter((name) => name === node?.name).length === 1;
  const hasSteps =
    isFirstResult && bench.views.some(({ statistics }) => node && statistics.has(node.name));
  return (
    <section className="panel inspector" aria-label="Inspector">
      <div className="bar">
        <h2 className="clipped">
          {node
            ? `${shortened(nodeTitle(node), 22)}${shape.length > 0 ? positionText(shape, element) : ""}`
            : "Inspector"}
        </h2>
        <span className="clipped muted inspected-column">
          {active?.title} · click a bit to flip it
        </span>
        <FillButton title="inspector" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it. */}
      <div className="inspector-body" tabIndex={0}>
        {hasValue ? (
          <Word
            key={active?.key}
            tensor={tensor}
            element={element}
            reference={references[active?.place ?? 0]}
          />
        ) : (
          <p className="muted">This column has no value here so far.</p>
        )}
        {hasValue && !hasSteps && (
          <p className="muted">To see rounding steps, select the node that computes it.</p>
        )}
        {hasValue && hasSteps && node && active?.subject && active.plan && (
          <Steps
            subject={active.subject}
            plan={active.plan}
            node={node.name}
            bench={bench}
            element={element}
          />
        )}
      </div>
    </section>
  );
}
