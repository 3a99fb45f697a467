import { useState } from "react";
import { type Column, columnKey } from "../state/columns.ts";

/** The number of each column's colour, by its key. */
export type Colours = ReadonlyMap<string, number>;

/** A column keeps its colour while others come, go and move. A new one takes the first free. */
export function coloursFor(columns: readonly Column[], earlier: Colours = new Map()): Colours {
  const keys = columns.map(columnKey);
  const colours = new Map([...earlier].filter(([key]) => keys.includes(key)));
  for (const key of keys.filter((other) => !colours.has(other))) {
    const taken = [...colours.values()];
    colours.set(
      key,
      keys.findIndex((_, number) => !taken.includes(number)),
    );
  }
  return colours;
}

export function useColours(workId: number, columns: readonly Column[]): Colours {
  const [last, setLast] = useState(() => ({ workId, columns, colours: coloursFor(columns) }));
  if (last.workId === workId && last.columns === columns) {
    return last.colours;
  }
  const colours = coloursFor(columns, last.workId === workId ? last.colours : undefined);
  setLast({ workId, columns, colours });
  return colours;
}
