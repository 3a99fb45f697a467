import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { positionText } from "../../wasm/wording/shapes.ts";
import type { Bench } from "../app/useBench.ts";
import { ColumnHeader } from "../columns/ColumnHeader.tsx";
import { HeatMap } from "./HeatMap.tsx";
import { useCells } from "./useCells.ts";
import { ValueCell } from "./ValueCell.tsx";
import { columnWidth, textWidth } from "./widths.ts";

const ROW_HEIGHT = 24;
/** The virtualiser does not know of the header, which pushes the rows down by about this many. */
const OVERSCAN = 12;
const PAGE_STEP = 10;

interface ValueTableProps {
  readonly bench: Bench;
  /** The elements on this page. */
  readonly start: number;
  readonly count: number;
}

export function ValueTable({ bench, start, count }: ValueTableProps) {
  const { views, active, shown, select } = bench;
  const { tensors, shape, element } = shown;
  const { notation } = bench.state.view;
  const rowCount = notation === "heat" ? 0 : count;
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rowCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
  });
  const visible = virtualizer.getVirtualItems().map(({ index }) => index);
  const first = visible[0] ?? 0;
  const end = first + visible.length;
  const spell = useCells(tensors, notation, start + first, start + end);
  const indexWidth = textWidth(positionText(shape, Math.max(0, start + count - 1)).length);
  const place = active?.place ?? 0;

  // Keeps the selected row clear of the header, which stays at the top.
  useEffect(() => {
    const box = scroller.current;
    if (box && rowCount > 0) {
      const top = (element - start) * ROW_HEIGHT;
      const room = box.clientHeight - (box.querySelector("thead")?.clientHeight ?? 0);
      box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - room));
    }
  }, [element, start, rowCount]);

  useEffect(() => {
    const box = scroller.current;
    const [corner, ...headers] = box?.querySelectorAll<HTMLElement>("thead th") ?? [];
    const header = headers[place];
    if (box && corner && header) {
      const least = header.offsetLeft + header.offsetWidth - box.clientWidth;
      box.scrollLeft = Math.min(
        header.offsetLeft - corner.offsetWidth,
        Math.max(box.scrollLeft, least),
      );
    }
  }, [place]);

  // After a far jump the cell to focus is drawn only once the scrolling has happened.
  const wantsFocus = useRef(false);
  useEffect(() => {
    const cell = scroller.current?.querySelector<HTMLElement>('td [aria-pressed="true"]');
    if (wantsFocus.current && cell) {
      wantsFocus.current = false;
      cell.focus({ preventScroll: true });
    }
  });

  function move(event: KeyboardEvent) {
    const within = (index: number) => ({
      element: Math.max(start, Math.min(start + count - 1, index)),
    });
    const change = {
      ArrowUp: within(element - 1),
      ArrowDown: within(element + 1),
      PageUp: within(element - PAGE_STEP),
      PageDown: within(element + PAGE_STEP),
      Home: within(0),
      End: within(Infinity),
      ArrowLeft: { column: Math.max(0, place - 1) },
      ArrowRight: { column: Math.min(views.length - 1, place + 1) },
    }[event.key];
    if (change) {
      event.preventDefault();
      wantsFocus.current = true;
      select(change);
    }
  }

  function renderRow(row: number) {
    const index = start + row;
    const texts = tensors.map((tensor) => tensor && spell(tensor, index));
    return (
      <tr key={row} aria-rowindex={row + 2} style={{ height: ROW_HEIGHT }}>
        <th scope="row">{positionText(shape, index)}</th>
        {views.map(({ key, place: column }) => (
          <ValueCell
            key={key}
            text={texts[column]}
            reference={notation === "decimals" ? texts[0] : undefined}
            isSelected={index === element && column === place}
            onSelect={() => select({ column, element: index })}
            onKeyDown={move}
          />
        ))}
      </tr>
    );
  }

  function renderHeat(column: number) {
    const [reference] = tensors;
    const tensor = tensors[column];
    const onSelect = (index: number) => select({ column, element: index });
    return column > 0 && tensor && reference && <HeatMap {...{ tensor, reference, onSelect }} />;
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
    <section ref={scroller} className="value-scroller" aria-label="Values" tabIndex={0}>
      <table className="values" aria-rowcount={Math.max(1, rowCount) + 1}>
        <colgroup>
          <col style={{ width: Math.max(indexWidth, 76) }} />
          {views.map(({ key, place: column }) => (
            <col key={key} style={{ width: columnWidth(tensors[column]) }} />
          ))}
        </colgroup>
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" className="muted">
              element
            </th>
            {views.map((view) => (
              <ColumnHeader
                key={view.key}
                {...{ bench, view }}
                onLeave={() => scroller.current?.focus({ preventScroll: true })}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap rows={first} />
          {visible.map(renderRow)}
          <Gap rows={rowCount - end} />
          {notation === "heat" && (
            <tr>
              <th scope="row">error</th>
              {views.map((view) => (
                <td key={view.key}>{renderHeat(view.place)}</td>
              ))}
            </tr>
          )}
        </tbody>
      </table>
    </section>
  );
}

/** Stands in for the rows that are out of sight. */
function Gap({ rows }: { readonly rows: number }) {
  return rows > 0 && <tr style={{ height: rows * ROW_HEIGHT }} />;
}
