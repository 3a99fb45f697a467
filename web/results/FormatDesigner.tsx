import { useCallback } from "react";
import type { BinaryFormat, Encoding, FormatFields } from "../../wasm/api/types.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { BitStrip } from "./BitStrip.tsx";

const ENCODINGS: Record<Encoding, string> = {
  ieee: "Infinities and NaNs (IEEE)",
  finiteMaxNaN: "No infinity; NaN at the top",
  finiteUnsignedZero: "No infinity; NaN in place of −0",
  finite: "Numbers only",
};

export const FIRST_FIELDS: FormatFields = {
  exponentBits: "5",
  fractionBits: "6",
  bias: "",
  encoding: "ieee",
};

function fieldsOf(format: BinaryFormat, usualBias: number | null): FormatFields {
  return {
    exponentBits: String(format.exponent_bits),
    fractionBits: String(format.fraction_bits),
    bias: format.bias === usualBias ? "" : String(format.bias),
    encoding: format.encoding,
  };
}

interface FormatDesignerProps {
  /** The format that the plan has. */
  readonly base: string;
  /** Half-typed fields spell no format, so they cannot be read back from the plan. */
  readonly typed: FormatFields | undefined;
  readonly onChange: (fields: FormatFields) => void;
}

export function FormatDesigner({ base, typed, onChange }: FormatDesignerProps) {
  const design = useAnswer(useCallback((core: Service) => core.design(base), [base]));
  const { format = null, usualBias = null } = design?.ok ? design : {};
  const fields = typed ?? (format ? fieldsOf(format, usualBias) : FIRST_FIELDS);
  const bind = (key: keyof FormatFields) => ({
    value: fields[key],
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({ ...fields, [key]: target.value }),
  });
  // A field that was changed before the answer came would reset the others.
  if (!design) {
    return null;
  }
  return (
    <div className="designer">
      <div className="designer-fields">
        <label>
          Exponent bits <input type="number" min={2} {...bind("exponentBits")} />
        </label>
        <label>
          Fraction bits <input type="number" min={1} {...bind("fractionBits")} />
        </label>
        <label>
          Bias <input type="number" placeholder={`${usualBias ?? ""}`} {...bind("bias")} />
        </label>
      </div>
      <select aria-label="Special values" {...bind("encoding")}>
        {Object.entries(ENCODINGS).map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
      {!design.ok && base && <p className="bad">{design.diagnostics[0]?.message}</p>}
      {design.ok && design.format && design.facts && (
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
