import { useId } from "react";
import { baseOf, settingOf, withBase, withSetting } from "./spelling.ts";

const BLOCK_FORMATS = ["mxfp8", "mxfp6", "mxfp4", "nvfp4"];
const ROUNDINGS = ["nearest", "zero", "up", "down", "away", "odd", "stochastic"];
const SWITCHES = { saturate: "Saturate on overflow", flush: "Flush subnormals to zero" };

interface FieldProps {
  readonly title: string;
  readonly value: string;
  /** What holds while it is empty. */
  readonly usual: string;
  readonly offers: readonly string[];
  readonly onChange: (value: string) => void;
}

/** It offers the usual values, and takes any other, such as a custom format. */
function Field({ title, value, usual, offers, onChange }: FieldProps) {
  const id = useId();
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
  readonly text: string;
  readonly formats: readonly string[];
  readonly onChange: (text: string) => void;
}

export function PlanSettings({ text, formats, onChange }: PlanSettingsProps) {
  const quantisers = [...formats, ...BLOCK_FORMATS];
  const setting = (key: string, title: string, usual: string, offers: readonly string[]) => (
    <Field
      title={title}
      usual={usual}
      offers={offers}
      value={settingOf(text, key)}
      onChange={(value) => onChange(withSetting(text, key, value))}
    />
  );
  return (
    <div className="settings">
      <Field
        title="Store in"
        usual="declared"
        offers={["declared", ...formats]}
        value={baseOf(text)}
        onChange={(base) => onChange(withBase(text, base))}
      />
      {setting("compute", "Compute in", "as stored", formats)}
      {setting("accumulate", "Accumulate in", "as computed", formats)}
      {setting("order", "Order of sums", "forward", [
        "forward",
        "reverse",
        "pairwise",
        "blocks:32",
      ])}
      {setting("round", "Rounding", "nearest", ROUNDINGS)}
      {setting("seed", "Stochastic seed", "0", [])}
      {setting("operands", "Quantise operands", "no", quantisers)}
      {setting("weights", "Quantise weights", "no", quantisers)}
      {setting("scale", "Quantising scale", "none", ["none", "tensor", "channel", "down", "up"])}
      {setting("element", "MX element", "the standard's", formats)}
      {setting("autocast", "Autocast to", "no", ["float16", "bfloat16"])}
      {Object.entries(SWITCHES).map(([key, title]) => (
        <label key={key} className="switch">
          <input
            type="checkbox"
            checked={settingOf(text, key) !== ""}
            onChange={({ target }) => onChange(withSetting(text, key, target.checked))}
          />
          {title}
        </label>
      ))}
    </div>
  );
}
