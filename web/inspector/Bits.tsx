import type { CSSProperties } from "react";
import { Toolbar } from "react-aria-components";
import type { BinaryFormat } from "../../wasm/api/types.ts";

/** A button for each bit of a wider format would be of no use. */
const MOST_BITS = 256;

interface BitsProps {
  readonly format: BinaryFormat;
  readonly word: bigint;
  readonly flips: bigint;
  readonly onFlip: (mask: bigint) => void;
}

export function Bits({ format, word, flips, onFlip }: BitsProps) {
  const { exponent_bits: exponent, fraction_bits: fraction } = format;
  const fields = [
    { name: "sign", lowest: exponent + fraction, width: 1 },
    { name: "exponent", lowest: fraction, width: exponent },
    { name: "fraction", lowest: 0, width: fraction },
  ];
  if (1 + exponent + fraction > MOST_BITS) {
    return null;
  }
  return (
    <Toolbar className="flow bits" aria-label="Bits" data-is-wide={exponent + fraction > 18}>
      {fields.map(({ name, lowest, width }) => (
        <div
          key={name}
          className="bit-field"
          style={{ "--field": `var(--${name}-bit)` } as CSSProperties}
        >
          {Array.from({ length: width }, (_, index) => width - 1 - index).map((bit) => {
            const mask = 1n << BigInt(lowest + bit);
            return (
              <button
                key={bit}
                type="button"
                aria-label={`${name} bit ${bit}`}
                aria-pressed={(word & mask) !== 0n}
                data-flipped={(flips & mask) !== 0n}
                onClick={() => onFlip(mask)}
              >
                {word & mask ? 1 : 0}
              </button>
            );
          })}
          <span>{name}</span>
        </div>
      ))}
    </Toolbar>
  );
}
