import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Bench } from "../bench/useBench.ts";
import type { Section } from "../bench/useShown.ts";
import type { Spelling } from "../workers/service.ts";
import { ColumnHeader } from "./ColumnHeader.tsx";
import { markDigits } from "./digits.ts";
import { HeatMap } from "./HeatMap.tsx";
import { countRows, labelOf, locate, longestLabel, rowOf, selectionAt } from "./rows.ts";
import { useCells } from "./useCells.ts";
import { useWorstFirst } from "./useWorstFirst.ts";
import { columnWidth, textWidth } from "./widths.ts";

const ROW_HEIGHT = 24;
/** The virtualiser does not know of the header, which pushes the rows down by about this many. */
const OVERSCAN = 12;
const PAGE_STEP = 10;

interface ValueTableProps {
  readonly bench: Bench;
  /** The rows on this page. */
  readonly start: number;
  readonly count: number;
}

function spellingOf({ state, isFormula }: Bench): Spelling {
  const { notation } = state.view;
  if (notation === "words" || notation === "ulps") {
    return notation;
  }
  return isFormula ? "fullDecimals" : "decimals";
}

export function ValueTable({ bench, ...page }: ValueTableProps) {
  const { active, shown, select, isHidden } = bench;
  const { tensors, references } = shown;
  const worst = useWorstFirst(bench);
  const isSorted = worst.sections?.every(({ picked }) => picked) === true;
  const sections = (isSorted && worst.sections) || shown.sections;
  const { start, count } = isSorted ? { start: 0, count: countRows(sections) } : page;
  const { notation } = bench.state.view;
  const showsReference = bench.shows("reference");
  // The reference has no error to map.
  const views = showsReference && notation !== "heat" ? bench.views : bench.views.slice(1);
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
  const spell = useCells(sections, spellingOf(bench), start + first, start + end);
  const indexWidth = textWidth(longestLabel(shown.sections));
  const place = active?.place ?? 0;
  const selectedRow = rowOf(shown, sections);
  const position = active ? Math.max(0, views.indexOf(active)) : 0;

  // Keeps the selected row clear of the header, which stays at the top.
  useEffect(() => {
    const box = scroller.current;
    if (box && rowCount > 0) {
      const top = (selectedRow - start) * ROW_HEIGHT;
      const room = box.clientHeight - (box.querySelector("thead")?.clientHeight ?? 0);
      box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - room));
    }
  }, [selectedRow, start, rowCount]);

  // A new column is narrow until it has run, and the table narrows when the inspector opens.
  const widths = views.map((view) =>
    columnWidth(notation === "heat" ? undefined : tensors[view.place], bench),
  );
  const layout = `${widths} ${virtualizer.scrollRect?.width} ${bench.state.view.isInspecting}`;
  useEffect(() => {
    const box = scroller.current;
    const [corner, ...headers] = box?.querySelectorAll<HTMLElement>("thead th") ?? [];
    const header = headers[position];
    if (box && corner && header) {
      const least = header.offsetLeft + header.offsetWidth - box.clientWidth;
      box.scrollLeft = Math.min(
        header.offsetLeft - corner.offsetWidth,
        Math.max(box.scrollLeft, least),
      );
    }
  }, [position, layout]);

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
    const toRow = (row: number) =>
      selectionAt(sections, Math.max(start, Math.min(start + count - 1, row)));
    const toColumn = (next: number) => ({ column: views[next]?.place ?? place });
    const change = {
      ArrowUp: toRow(selectedRow - 1),
      ArrowDown: toRow(selectedRow + 1),
      PageUp: toRow(selectedRow - PAGE_STEP),
      PageDown: toRow(selectedRow + PAGE_STEP),
      Home: toRow(0),
      End: toRow(Infinity),
      ArrowLeft: toColumn(position - 1),
      ArrowRight: toColumn(position + 1),
    }[event.key];
    if (change) {
      event.preventDefault();
      wantsFocus.current = true;
      // Unlike a click, this leaves the inspector closed.
      bench.dispatch({ type: "select", selection: change });
    }
  }

  function renderValue(section: Section, element: number, column: number, row: number) {
    const { text = "", reference } = spell(section, column, element);
    const isNumber = !/nan|inf/i.test(text);
    const judge = (isNumber && showsReference && reference) || text;
    const [agreeing, differing, rest] = markDigits(text, judge);
    const isSelected = row === selectedRow && column === place;
    return (
      <button
        type="button"
        className={isNumber ? undefined : "not-finite"}
        title={text || "no value"}
        aria-pressed={isSelected}
        tabIndex={isSelected ? 0 : -1}
        onClick={() => select({ column, ...selectionAt(sections, row) })}
        onKeyDown={move}
      >
        {agreeing}
        {differing && <mark>{differing}</mark>}
        {rest}
      </button>
    );
  }

  function renderRow(row: number) {
    const found = locate(sections, start + row);
    if (!found) {
      return null;
    }
    const { section, element } = found;
    const beginsSection = element === 0 && row > 0;
    return (
      <tr
        key={row}
        aria-rowindex={row + 2}
        data-begins={beginsSection}
        style={{ height: ROW_HEIGHT }}
      >
        <th scope="row">{labelOf(section, element)}</th>
        {views.map(({ key, place: column }) => (
          <td key={key} className={isHidden ? "muted" : undefined}>
            {isHidden ? "?" : renderValue(section, element, column, start + row)}
          </td>
        ))}
      </tr>
    );
  }

  function renderHeat(column: number) {
    const [tensor, reference] = [tensors[column], references[column]];
    const onSelect = (index: number) => select({ column, element: index });
    return (
      tensor && reference && <HeatMap tensor={tensor} reference={reference} onSelect={onSelect} />
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
    <section ref={scroller} className="scroller value-scroller" aria-label="Values" tabIndex={0}>
      <table className="values" aria-rowcount={Math.max(1, rowCount) + 1}>
        <colgroup>
          <col style={{ width: Math.max(indexWidth, 112) }} />
          {views.map(({ key }, index) => (
            <col key={key} style={{ width: widths[index] }} />
          ))}
        </colgroup>
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" className="muted">
              {worst.toggle && notation !== "heat" ? (
                <button
                  type="button"
                  className="button small"
                  aria-pressed={worst.view !== undefined}
                  title={`The largest errors in ${(worst.view ?? active)?.title} come first`}
                  onClick={worst.toggle}
                >
                  Worst first
                </button>
              ) : (
                "element"
              )}
            </th>
            {views.map((view) => (
              <ColumnHeader key={view.key} bench={bench} view={view} />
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
