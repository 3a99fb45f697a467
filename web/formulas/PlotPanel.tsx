import "./formulas.css";
import { useCallback, useRef, useState } from "react";
import { nodeTitle } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Section } from "../bench/useShown.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import { saveFile } from "../ui/saveFile.ts";
import { useSize } from "../ui/useSize.ts";
import { isExact } from "../workers/lines.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { Chart } from "./Chart.tsx";

const MEASURES = { values: "Values", errors: "Errors" };

/** Colours come from the page's variables, which a file does not have. */
function standalone(chart: SVGSVGElement): string {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const originals = chart.querySelectorAll("*");
  for (const [place, element] of copy.querySelectorAll("*").entries()) {
    for (const paint of ["fill", "stroke"]) {
      if (element.getAttribute(paint)?.startsWith("var(")) {
        const style = getComputedStyle(originals.item(place));
        element.setAttribute(paint, style.getPropertyValue(paint));
      }
    }
  }
  return new XMLSerializer().serializeToString(copy);
}

export function PlotPanel({
  bench,
  section,
}: {
  readonly bench: Bench;
  readonly section: Section;
}) {
  const { views, selectedNode } = bench;
  const showsReference = bench.shows("reference");
  const [measure, setMeasure] = useState<keyof typeof MEASURES>("values");
  const [frame, { width, height }] = useSize();
  const chart = useRef<SVGSVGElement>(null);
  const question = useCallback(
    async (core: Service) => {
      const isError = measure === "errors";
      const drawn = views.flatMap((view) => {
        const tensor = section.tensors[view.place];
        const reference = isError ? section.references[view.place] : undefined;
        const isWanted = isError ? reference : view.place > 0 || showsReference;
        return tensor && isWanted ? [{ view, tensor, reference }] : [];
      });
      const points = await core.lines(
        drawn.map(({ tensor, reference }) => ({ tensor, reference })),
      );
      const lines = drawn.map(({ view }, index) => {
        const own = points[index] ?? [];
        // A logarithmic axis has no place for it.
        const title = isError && isExact(own) ? `${view.title} (no error)` : view.title;
        return { ...view, title, points: own };
      });
      return { lines, isLogarithmic: isError };
    },
    [views, section, measure, showsReference],
  );
  const plot = useAnswer(question);
  const name = selectedNode ? nodeTitle(selectedNode) : section.name || "result";
  const caption = measure === "values" ? "by element" : "distance from float64, by element";

  function save() {
    if (chart.current) {
      saveFile(`${name}.svg`, standalone(chart.current));
    }
  }

  return (
    <section className="panel plot" aria-label="Plot">
      <div className="panel-heading">
        <h2>{name}</h2>
        <span className="muted">{caption}</span>
        <Segments label="Plot the" titles={MEASURES} chosen={measure} onChoose={setMeasure} />
        <SmallButton isDisabled={!plot} onPress={save}>
          Save as SVG
        </SmallButton>
      </div>
      <div ref={frame} className="canvas">
        {plot && width > 0 && (
          <Chart
            ref={chart}
            title={`${name}, ${caption}`}
            {...plot}
            width={width}
            height={height}
          />
        )}
      </div>
    </section>
  );
}
