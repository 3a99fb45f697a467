import { useId } from "react";
import type { PlanChanges, PlanSetting } from "../../wasm/api/types.ts";

/** Each has a title and, unless it is a switch, what holds while it is empty. */
const LABELS: Record<PlanSetting["key"], readonly [title: string, usual?: string]> = {
  base: ["Store in", "declared"],
  compute: ["Compute in", "as stored"],
  accumulate: ["Accumulate in", "as computed"],
  order: ["Order of sums", "forward"],
  device: ["Sum products as on", "no device"],
  promote: ["Promote its sums every", "never"],
  round: ["Rounding", "nearest"],
  seed: ["Stochastic seed", "0"],
  operands: ["Quantise operands", "no"],
  scale: ["Operands' scale", "the usual"],
  zero_point: ["Operands have a zero point"],
  weights: ["Quantise weights", "no"],
  weight_scale: ["Weights' scale", "the usual"],
  weight_zero_point: ["Weights have a zero point"],
  products: ["Products to quantise", "all"],
  element: ["MX element", "the standard's"],
  autocast: ["Autocast to", "no"],
  saturate: ["Saturate on overflow"],
  flush: ["Flush subnormals to zero"],
};

interface FieldProps {
  readonly setting: PlanSetting;
  readonly onChange: (value: string) => void;
}

/** It offers the usual values, and takes any other, such as a custom format. */
function Field({ setting: { key, value, offers }, onChange }: FieldProps) {
  const id = useId();
  const [title, usual] = LABELS[key];
  if (usual === undefined) {
    return (
      <label className="switch">
        <input
          type="checkbox"
          checked={value !== ""}
          onChange={({ target }) => onChange(target.checked ? key : "")}
        />
        {title}
      </label>
    );
  }
  return (
    <>
      <label htmlFor={id}>{title}</label>
      <input
        id={id}
        list={`${id} offers`}
        value={value}
        placeholder={usual}
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
      />
      <datalist id={`${id} offers`}>
        {offers.map((offer) => (
          <option key={offer} value={offer} />
        ))}
      </datalist>
    </>
  );
}

interface PlanSettingsProps {
  readonly settings: readonly PlanSetting[];
  /** They show at once, since typing cannot wait for the core's answer. */
  readonly changes: PlanChanges | undefined;
  readonly onChange: (change: PlanChanges) => void;
}

export function PlanSettings({ settings, changes, onChange }: PlanSettingsProps) {
  return (
    <div className="settings">
      {settings.map((setting) => (
        <Field
          key={setting.key}
          setting={{ ...setting, value: changes?.[setting.key] ?? setting.value }}
          onChange={(value) => onChange({ [setting.key]: value })}
        />
      ))}
    </div>
  );
}
