import { useCallback, useEffect, useEffectEvent, useState } from "react";
import type { BinaryFormat, Encoding } from "../../wasm/api/types.ts";
import { usualBias } from "../workers/formats.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { BitStrip } from "./BitStrip.tsx";

const ENCODINGS: Record<Encoding, string> = {
  ieee: "Infinities and NaNs (IEEE)",
  finiteMaxNaN: "No infinity; NaN at the top",
  finiteUnsignedZero: "No infinity; NaN in place of −0",
  finite: "Numbers only",
};

type Fields = Readonly<Record<"exponent" | "fraction" | "bias" | "encoding", string>>;

const FIRST_FIELDS: Fields = { exponent: "5", fraction: "6", bias: "", encoding: "ieee" };

function fieldsOf({ exponent_bits, fraction_bits, bias, encoding }: BinaryFormat): Fields {
  const ownBias = bias === usualBias(exponent_bits) ? "" : String(bias);
  return {
    exponent: String(exponent_bits),
    fraction: String(fraction_bits),
    bias: ownBias,
    encoding,
  };
}

/** With its encoding, since e4m3 alone would mean the OCP format. */
function spellingOf({ exponent, fraction, bias, encoding }: Fields): string {
  return `e${exponent}m${fraction}${bias && `,bias=${bias}`},encoding=${encoding}`;
}

interface FormatDesignerProps {
  /** The format that the plan has. It changes only when a field does, or if there is none. */
  readonly base: string;
  readonly onChange: (spelling: string) => void;
}

export function FormatDesigner({ base, onChange }: FormatDesignerProps) {
  const design = useAnswer(useCallback((core: Service) => core.design(base), [base]));
  // Half-typed fields spell no format, so they cannot be read back from the plan.
  const [typed, setTyped] = useState(FIRST_FIELDS);
  const format = design?.ok && spellingOf(typed) !== base ? design.format : null;
  const fields = format ? fieldsOf(format) : typed;

  const begin = useEffectEvent(() => base || onChange(spellingOf(FIRST_FIELDS)));
  useEffect(() => {
    begin();
  }, []);

  const bind = (key: keyof Fields) => ({
    value: fields[key],
    onChange({ target }: { target: { value: string } }) {
      const changed = { ...fields, [key]: target.value };
      setTyped(changed);
      onChange(spellingOf(changed));
    },
  });
  // A field that was changed before the answer came would reset the others.
  if (!design) {
    return null;
  }
  const usual = String(usualBias(Number(fields.exponent)));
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
      {!design.ok && <p className="bad">{design.diagnostics[0]?.message}</p>}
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
