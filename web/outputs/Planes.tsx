import { useCallback, useEffect, useRef } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { counted, grouped } from "../../workspace/wording/counts.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import type { Painted, Plane } from "../workers/rendering.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";

interface FigureProps {
  readonly title: string;
  readonly remark?: string;
  readonly pixels: Painted["value"];
  readonly plane: Plane;
}

function Figure({ title, remark, pixels, plane: { width, height } }: FigureProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
  }, [pixels, width, height]);
  return (
    <figure className="plane-figure">
      <figcaption>
        <strong>{title}</strong> <span className="muted">{remark}</span>
      </figcaption>
      <canvas ref={canvas} width={width} height={height} role="img" aria-label={title} />
    </figure>
  );
}

function remarkOn({ largest, changed }: Painted, { content, width, height }: Plane): string {
  if (content !== "picture") {
    return `another class in ${grouped(changed)} of ${counted(width * height, "pixel")}`;
  }
  if (changed > 0) {
    return `NaN or ∞ in ${counted(changed, "pixel")}, in magenta`;
  }
  return largest > 0 ? `yellow is ${errorText(largest)} of the range` : "none";
}

interface PlanesProps {
  readonly title: string;
  readonly tensor: Tensor;
  readonly reference: Tensor;
  readonly plane: Plane;
}

/** A picture or a mask, between the reference's and their difference. */
export function Planes({ title, tensor, reference, plane }: PlanesProps) {
  const layout = JSON.stringify(plane);
  const answer = useAnswer(
    useCallback(
      async (core: Service) => {
        const asked: Plane = JSON.parse(layout);
        return { title, plane: asked, painted: await core.paint(tensor, reference, asked) };
      },
      [title, tensor, reference, layout],
    ),
  );
  if (!answer) {
    return null;
  }
  const { painted, ...drawn } = answer;
  return (
    <div className="planes">
      <Figure {...drawn} title="float64" pixels={painted.reference} />
      <Figure {...drawn} pixels={painted.value} />
      <Figure
        {...drawn}
        title="Difference"
        remark={remarkOn(painted, drawn.plane)}
        pixels={painted.difference}
      />
    </div>
  );
}
