import type { KeyboardEvent } from "react";
import { markDigits } from "./digits.ts";

interface ValueCellProps {
  readonly text: string | undefined;
  /** The reference's decimal, where there is one to compare with. */
  readonly reference: string | undefined;
  readonly isSelected: boolean;
  readonly onSelect: () => void;
  readonly onKeyDown: (event: KeyboardEvent) => void;
}

export function ValueCell({
  text = "",
  reference,
  isSelected,
  onSelect,
  onKeyDown,
}: ValueCellProps) {
  const isNumber = !/nan|inf/i.test(text);
  const [agreeing, differing, rest] = markDigits(text, (isNumber && reference) || text);
  return (
    <td>
      <button
        type="button"
        className={isNumber ? undefined : "not-finite"}
        title={text || "no value"}
        aria-pressed={isSelected}
        tabIndex={isSelected ? 0 : -1}
        onClick={onSelect}
        onKeyDown={onKeyDown}
      >
        {agreeing}
        {differing && <mark>{differing}</mark>}
        {rest}
      </button>
    </td>
  );
}
