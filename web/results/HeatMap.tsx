import { type MouseEvent, useCallback, useEffect, useRef } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { positionText } from "../../workspace/wording/shapes.ts";
import type { Heat } from "../workers/elements.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";

const DECADES = 8;
const SIZE = { width: 456, height: 288 };

/** Lightness falls as the error grows, so the order can be seen without colour. */
function colourOf(error: number): string {
  const share = Math.max(0, Math.min(1, 1 + Math.log10(error) / DECADES));
  return `oklch(${0.97 - 0.55 * share ** 1.5} ${0.02 + 0.17 * share} ${105 - 80 * share})`;
}

function paint(context: CanvasRenderingContext2D, { width, height, squares }: Heat) {
  const across = SIZE.width / width;
  const down = SIZE.height / height;
  context.clearRect(0, 0, SIZE.width, SIZE.height);
  context.strokeStyle = "white";
  context.lineWidth = 2;
  squares.forEach(({ error }, place) => {
    const x = (place % width) * across;
    const y = Math.floor(place / width) * down;
    context.fillStyle = error === Infinity ? "black" : colourOf(error);
    context.fillRect(Math.floor(x), Math.floor(y), Math.ceil(across), Math.ceil(down));
    if (error === Infinity) {
      const falling = `M${x} ${y}l${across} ${down}`;
      context.stroke(new Path2D(`${falling}m0 ${-down}l${-across} ${down}`));
    }
  });
}

interface HeatMapProps {
  readonly tensor: Tensor;
  readonly reference: Tensor;
  readonly onSelect: (element: number) => void;
}

export function HeatMap({ tensor, reference, onSelect }: HeatMapProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const heat = useAnswer(
    useCallback((core: Service) => core.heat(tensor, reference), [tensor, reference]),
  );
  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (context && heat) {
      paint(context, heat);
    }
  }, [heat]);
  if (!heat || heat.squares.length === 0) {
    return null;
  }
  const worst = heat.squares.reduce((most, square) => (square.error > most.error ? square : most));

  /** A click on the picture takes the square under it. Any other takes the worst. */
  const choose = ({ target, nativeEvent }: MouseEvent) => {
    const picture = canvas.current;
    const column = Math.floor((nativeEvent.offsetX / (picture?.clientWidth ?? 1)) * heat.width);
    const row = Math.floor((nativeEvent.offsetY / (picture?.clientHeight ?? 1)) * heat.height);
    const square = target === picture ? heat.squares[row * heat.width + column] : undefined;
    onSelect((square ?? worst).element);
  };
  return (
    <button type="button" className="heat-map" onClick={choose}>
      <canvas ref={canvas} {...SIZE} />
      worst {errorText(worst.error)} at {positionText(tensor.shape, worst.element)}
    </button>
  );
}
