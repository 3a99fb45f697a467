import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useMemo, useRef } from "react";
import { positionText } from "../../wasm/wording/shapes.ts";
import { ColumnHeader } from "../columns/ColumnHeader.tsx";
import type { Evaluation } from "../core/evaluate.ts";
import type { Notation } from "../state/workbench.ts";
import { useCells } from "./useCells.ts";
import { ValueCell } from "./ValueCell.tsx";
import { columnWidth, textWidth } from "./widths.ts";

const ROW_HEIGHT = 26;
/** The virtualiser does not know of the header, which pushes the rows down by about this many. */
const OVERSCAN = 12;

interface ValueTableProps {
  /** The first is the reference. */
  readonly plans: readonly string[];
  readonly columns: Evaluation["columns"];
  readonly output: number;
  readonly shape: readonly number[];
  readonly rows: { readonly start: number; readonly count: number };
  readonly notation: Notation;
  readonly onRemove: (plan: string) => void;
}

export function ValueTable(props: ValueTableProps) {
  const { plans, columns, output, shape, rows, notation, onRemove } = props;
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
  });
  const visible = virtualizer.getVirtualItems().map(({ index }) => index);
  const first = visible[0] ?? 0;
  const end = first + visible.length;

  const tensors = useMemo(
    () => [...columns.values()].flatMap((column) => (column.ok && column.outputs[output]) || []),
    [columns, output],
  );
  const spell = useCells(tensors, notation, rows.start + first, rows.start + end);
  const shown = plans.map((plan) => {
    const result = columns.get(plan);
    const tensor = result?.ok ? result.outputs[output] : undefined;
    return { plan, result, tensor, width: columnWidth(plan, tensor) };
  });
  const indexWidth = textWidth(
    positionText(shape, Math.max(0, rows.start + rows.count - 1)).length + 1,
  );

  // A new column comes last, where it may be out of sight.
  const columnsSeen = useRef(plans.length);
  useEffect(() => {
    if (plans.length > columnsSeen.current) {
      scroller.current?.scrollTo({ left: scroller.current.scrollWidth });
    }
    columnsSeen.current = plans.length;
  }, [plans.length]);

  function remove(plan: string) {
    // The focus would otherwise vanish with the column's button.
    scroller.current?.focus({ preventScroll: true });
    onRemove(plan);
  }

  function renderRow(row: number) {
    const index = rows.start + row;
    const texts = shown.map(({ tensor }) => tensor && spell(tensor, index));
    const reference = notation === "decimals" ? texts[0] : undefined;
    return (
      <tr key={row} aria-rowindex={row + 2} style={{ height: ROW_HEIGHT }}>
        <th scope="row">{positionText(shape, index)}</th>
        {plans.map((plan, column) => (
          <ValueCell key={plan} text={texts[column]} reference={reference} />
        ))}
      </tr>
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
    <section ref={scroller} className="value-scroller" aria-label="Output values" tabIndex={0}>
      <table className="values" aria-rowcount={rows.count + 1}>
        <colgroup>
          <col style={{ width: Math.max(indexWidth, 76) }} />
          {shown.map(({ plan, width }) => (
            <col key={plan} style={{ width }} />
          ))}
        </colgroup>
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" className="muted">
              element
            </th>
            {shown.map(({ plan, result }) => (
              <ColumnHeader
                key={plan}
                {...{ plan, result, output }}
                onRemove={() => remove(plan)}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap rows={first} />
          {visible.map(renderRow)}
          <Gap rows={rows.count - end} />
        </tbody>
      </table>
    </section>
  );
}

/** Stands in for the rows that are out of sight. */
function Gap({ rows }: { readonly rows: number }) {
  return rows > 0 && <tr style={{ height: rows * ROW_HEIGHT }} />;
}
