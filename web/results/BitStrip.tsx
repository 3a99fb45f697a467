import type { BinaryFormat } from "../../wasm/api/types.ts";

/** A wider format gets a strip of this length, in which single bits are not drawn. */
const MOST_BITS = 32;

interface BitStripProps {
  readonly format: BinaryFormat;
  /** In pixels. */
  readonly bitWidth?: number;
}

/** A format's three fields, to scale. */
export function BitStrip({ format, bitWidth = 4 }: BitStripProps) {
  const { exponent_bits: exponent, fraction_bits: fraction } = format;
  const width = 1 + exponent + fraction;
  const label = `Bits: 1 sign, ${exponent} exponent, ${fraction} fraction`;
  const gaps = Array.from({ length: width - 1 }, (_, bit) => `M${bit + 1} 0v1`).join("");
  return (
    <svg
      className="bit-strip"
      role="img"
      viewBox={`0 0 ${width} 1`}
      preserveAspectRatio="none"
      width={Math.min(width, MOST_BITS) * bitWidth}
    >
      <title>{label}</title>
      <rect width={width} height={1} fill="var(--fraction-bit)" />
      <rect width={1 + exponent} height={1} fill="var(--exponent-bit)" />
      <rect width={1} height={1} fill="var(--sign-bit)" />
      {width <= MOST_BITS && bitWidth > 3 && (
        <path d={gaps} stroke="var(--surface)" strokeWidth={0.2} />
      )}
    </svg>
  );
}
