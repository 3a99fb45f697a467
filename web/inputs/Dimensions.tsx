import "./inputs.css";
import { type SubmitEvent, useState } from "react";
import { Input, Label, NumberField, Text } from "react-aria-components";
import { usesOfDimension } from "../../workspace/wording/dimensions.ts";
import type { Bench } from "../bench/useBench.ts";
import { Button } from "../ui/buttons.tsx";

const LARGEST_EXTENT = 2 ** 28;

interface FieldsProps {
  readonly report: Bench["report"];
  readonly sizes: Readonly<Record<string, number | null>>;
  readonly onChange: (name: string, size: number | null) => void;
}

/** A field for each extent that the model leaves open. */
function Fields({ report, sizes, onChange }: FieldsProps) {
  if (!report?.dimensions.length) {
    return null;
  }
  const sizeInUse = (name: string) =>
    report.prepared?.dimensions.find((dimension) => dimension.name === name)?.size ?? "";
  return (
    <fieldset className="fields dimensions">
      <legend>Dynamic dimensions</legend>
      {report.dimensions.map((name) => (
        <NumberField
          key={name}
          value={(Object.hasOwn(sizes, name) ? sizes[name] : null) ?? Number.NaN}
          minValue={0}
          maxValue={LARGEST_EXTENT}
          step={1}
          onChange={(size) => onChange(name, Number.isNaN(size) ? null : size)}
        >
          <Label>{name}</Label>
          <Input placeholder={String(sizeInUse(name))} />
          <Text slot="description" className="muted">
            {usesOfDimension(report.declaredInputs, name)}
          </Text>
        </NumberField>
      ))}
    </fieldset>
  );
}

export function Dimensions({ bench: { state, report, dispatch } }: { readonly bench: Bench }) {
  return (
    <Fields
      report={report}
      sizes={state.work.dimensions}
      onChange={(name, size) => dispatch({ type: "setDimension", name, size })}
    />
  );
}

/** For a place that the results take over, where a size that applied at once would take the focus. */
export function DimensionsForm({ bench: { state, report, dispatch } }: { readonly bench: Bench }) {
  const [typed, setTyped] = useState<FieldsProps["sizes"]>({});
  function submit(event: SubmitEvent) {
    event.preventDefault();
    for (const [name, size] of Object.entries(typed)) {
      dispatch({ type: "setDimension", name, size });
    }
    setTyped({});
  }
  if (!report?.dimensions.length) {
    return null;
  }
  return (
    <form className="dimensions-form" onSubmit={submit} noValidate>
      <Fields
        report={report}
        sizes={{ ...state.work.dimensions, ...typed }}
        onChange={(name, size) => setTyped({ ...typed, [name]: size })}
      />
      <Button isPrimary type="submit">
        Run with these sizes
      </Button>
    </form>
  );
}
