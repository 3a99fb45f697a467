import "./inputs.css";
import { Input, Label, NumberField, Text } from "react-aria-components";
import { usesOfDimension } from "../../workspace/wording/dimensions.ts";
import type { Bench } from "../bench/useBench.ts";

const LARGEST_EXTENT = 2 ** 28;

/** A field for each extent that the model leaves open. */
export function Dimensions({ bench }: { readonly bench: Bench }) {
  const { state, report, dispatch } = bench;
  const sizes = state.work.dimensions;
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
          value={Object.hasOwn(sizes, name) ? sizes[name] : Number.NaN}
          minValue={0}
          maxValue={LARGEST_EXTENT}
          step={1}
          onChange={(size) =>
            dispatch({ type: "setDimension", name, size: Number.isNaN(size) ? null : size })
          }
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
