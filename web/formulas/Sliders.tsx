import "./formulas.css";
import { useId, useState } from "react";
import type { FormulaParameter } from "../../wasm/api/types.ts";
import { readNumber, trackOf } from "../bench/positions.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

interface SliderProps {
  readonly parameter: FormulaParameter;
  readonly value: number;
  readonly onChange: (value: number) => void;
}

function Slider({ parameter, value, onChange }: SliderProps) {
  const id = useId();
  const { name } = parameter;
  const { last, valueAt, positionOf } = trackOf(parameter);
  const [draft, setDraft] = useState<string | null>(null);
  const isValid = draft === null || !Number.isNaN(readNumber(draft));
  // Neighbouring stops may round to one value, and the keyboard must still get past them.
  const [moved, setMoved] = useState(0);
  const position = moved <= last && valueAt(moved) === value ? moved : positionOf(value);

  function set(next: number) {
    setDraft(null);
    onChange(next);
  }
  const commit = () => draft !== null && isValid && set(readNumber(draft));

  return (
    <div className="slider">
      <label htmlFor={id}>
        <code>{name}</code>
      </label>
      <input
        id={id}
        type="range"
        min={0}
        max={last}
        value={position}
        aria-valuetext={String(value)}
        onChange={({ target }) => {
          setMoved(target.valueAsNumber);
          set(valueAt(target.valueAsNumber));
        }}
      />
      <input
        aria-label={`Value of ${name}`}
        aria-invalid={!isValid}
        value={draft ?? String(value)}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => key === "Enter" && commit()}
      />
      <SmallButton
        aria-label={`Reset ${name}`}
        isDisabled={value === parameter.value && draft === null}
        onPress={() => set(parameter.value)}
      >
        Reset
      </SmallButton>
      {!isValid && (
        <span className="bad" role="alert">
          {name} needs a number, such as 1024 or 1e-4.
        </span>
      )}
    </div>
  );
}

/** One for each parameter that some column leaves open. */
export function Sliders({ bench }: { readonly bench: Bench }) {
  const { state, report, columns, dispatch } = bench;
  const values = new Map(Object.entries(state.work.parameters ?? {}));
  const isOpen = ({ name }: FormulaParameter) =>
    columns.length === 0 || columns.some(({ parameters = {} }) => !Object.hasOwn(parameters, name));
  const parameters = report?.parameters.filter(isOpen) ?? [];

  function change({ name, value: usual }: FormulaParameter, value: number) {
    // A parameter that is back at its default follows the formula again.
    const changed = [...new Map(values).set(name, value)].filter(
      ([other]) => other !== name || value !== usual,
    );
    dispatch({ type: "setParameters", parameters: Object.fromEntries(changed) });
  }

  return (
    parameters.length > 0 && (
      <fieldset className="sliders" aria-label="Parameters">
        {parameters.map((parameter) => (
          <Slider
            key={parameter.name}
            parameter={parameter}
            value={values.get(parameter.name) ?? parameter.value}
            onChange={(value) => change(parameter, value)}
          />
        ))}
      </fieldset>
    )
  );
}
