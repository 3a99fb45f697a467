import { markDigits } from "./digits.ts";

interface ValueCellProps {
  readonly text: string | undefined;
  /** The reference's decimal, where there is one to compare with. */
  readonly reference: string | undefined;
}

export function ValueCell({ text = "", reference }: ValueCellProps) {
  if (/nan|inf/i.test(text)) {
    return <td className="not-finite">{text}</td>;
  }
  const [agreeing, differing, rest] = markDigits(text, reference ?? text);
  return (
    <td title={text}>
      {agreeing}
      {differing && <mark>{differing}</mark>}
      {rest}
    </td>
  );
}
