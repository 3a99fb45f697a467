import { useId } from "react";
import { grouped } from "../../workspace/wording/counts.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Scale } from "../state/workbench.ts";

const WIDEST_EXPONENT = 24;

export function scaleText(exponent: number): string {
  return `${exponent < 0 ? "÷" : "×"} ${grouped(2 ** Math.abs(exponent))}`;
}

/** Powers of two change no input's digits, so whatever changes is owed to range. */
export function ScaleSlider({ bench }: { readonly bench: Bench }) {
  const { scale } = bench.state.work;
  const names = bench.report?.prepared?.floatInputs ?? [];
  const onChange = (scale: Scale) => bench.dispatch({ type: "setScale", scale });
  const id = useId();
  const input = names.find((name) => name === scale?.input) ?? names[0];
  if (input === undefined) {
    return null;
  }
  const exponent = input === scale?.input ? scale.exponent : 0;
  return (
    <div className="scale">
      <label htmlFor={id}>Scale</label>
      {names.length > 1 && (
        <select
          aria-label="The input to scale"
          value={names.indexOf(input)}
          onChange={({ target }) =>
            onChange({ input: names[Number(target.value)] ?? input, exponent })
          }
        >
          {names.map((name, index) => (
            <option key={name} value={index}>
              {name}
            </option>
          ))}
        </select>
      )}
      <strong>{scaleText(exponent)}</strong>
      <input
        id={id}
        type="range"
        min={-WIDEST_EXPONENT}
        max={WIDEST_EXPONENT}
        value={exponent}
        aria-valuetext={scaleText(exponent)}
        onChange={({ target }) => onChange({ input, exponent: target.valueAsNumber })}
      />
      <span className="muted">
        Each step doubles the input. Slide to find where a column overflows.
      </span>
    </div>
  );
}
