import "./inputs.css";
import { Input, Label, NumberField } from "react-aria-components";
import type { Action, Work } from "../state/workbench.ts";
import type { Report } from "../workers/session.ts";

const LARGEST_EXTENT = 2 ** 28;

interface DimensionsProps {
  readonly work: Work;
  readonly report: Report;
  readonly onAction: (action: Action) => void;
}

/** A field for each extent that the model leaves open. */
export function Dimensions({ work, report, onAction }: DimensionsProps) {
  if (report.dimensions.length === 0) {
    return null;
  }
  const sizeInUse = (name: string) =>
    report.prepared?.dimensions.find((dimension) => dimension.name === name)?.size ?? 1;
  return (
    <fieldset className="fields">
      <legend>Dynamic dimensions</legend>
      {report.dimensions.map((name) => (
        <NumberField
          key={name}
          value={Object.hasOwn(work.dimensions, name) ? work.dimensions[name] : Number.NaN}
          minValue={0}
          maxValue={LARGEST_EXTENT}
          step={1}
          onChange={(size) =>
            onAction({ type: "setDimension", name, size: Number.isNaN(size) ? null : size })
          }
        >
          <Label>{name}</Label>
          <Input placeholder={String(sizeInUse(name))} />
        </NumberField>
      ))}
    </fieldset>
  );
}
