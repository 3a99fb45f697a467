import { useCallback, useEffect, useEffectEvent, useState } from "react";
import type { Encoding } from "../../wasm/api/types.ts";
import { usualBias } from "../common/formats.ts";
import type { Service } from "../core/service.ts";
import { useAnswer } from "../core/useAnswer.ts";
import { BitStrip } from "./BitStrip.tsx";

const ENCODINGS: Record<Encoding, string> = {
  ieee: "Infinities and NaNs (IEEE)",
  finiteMaxNaN: "No infinity; NaN at the top",
  finiteUnsignedZero: "No infinity; NaN in place of −0",
  finite: "Numbers only",
};

export function FormatDesigner({ onChange }: { readonly onChange: (spelling: string) => void }) {
  const [fields, setFields] = useState({
    exponent: "5",
    fraction: "6",
    bias: "",
    encoding: "ieee",
  });
  const { exponent, fraction, encoding } = fields;
  const usual = String(usualBias(Number(exponent)));
  // Spelled in full, since e4m3 alone would mean the OCP format.
  const spelling = `e${exponent}m${fraction},bias=${fields.bias || usual},encoding=${encoding}`;
  const design = useAnswer(useCallback((core: Service) => core.design(spelling), [spelling]));

  const report = useEffectEvent(onChange);
  useEffect(() => report(spelling), [spelling]);

  const bind = (key: keyof typeof fields) => ({
    value: fields[key],
    onChange: ({ target }: { target: { value: string } }) =>
      setFields({ ...fields, [key]: target.value }),
  });
  return (
    <div className="designer">
      <div className="designer-fields">
        <label>
          Exponent bits <input type="number" min={2} {...bind("exponent")} />
        </label>
        <label>
          Fraction bits <input type="number" min={1} {...bind("fraction")} />
        </label>
        <label>
          Bias <input type="number" placeholder={usual} {...bind("bias")} />
        </label>
      </div>
      <select aria-label="Special values" {...bind("encoding")}>
        {Object.entries(ENCODINGS).map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
      {design?.ok === false && <p className="bad">{design.diagnostics[0]?.message}</p>}
      {design?.ok && design.format && design.facts && (
        <>
          <BitStrip format={design.format} />
          <dl className="facts">
            <dt>Width</dt>
            <dd>{1 + design.format.exponent_bits + design.format.fraction_bits} bits</dd>
            <dt>Largest</dt>
            <dd>{design.facts.largest}</dd>
            <dt>Smallest normal</dt>
            <dd>{design.facts.smallestNormal}</dd>
            <dt>Smallest subnormal</dt>
            <dd>{design.facts.smallest}</dd>
            <dt>Spacing</dt>
            <dd>
              2<sup>−{design.format.fraction_bits}</sup> of the power of two below
            </dd>
          </dl>
        </>
      )}
    </div>
  );
}
