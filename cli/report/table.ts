import stringWidth from "string-width";

/** Aligned lines. The first and last columns are text, and those between hold numbers. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => {
        const padding = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
        return column === 0 || column === row.length - 1 ? cell + padding : padding + cell;
      })
      .join("  ")
      .trimEnd(),
  );
}

/** Leaves out each column that has a heading and nothing else. */
export function withoutEmptyColumns(rows: readonly (readonly string[])[]): string[][] {
  const isUsed = (column: number) => rows.slice(1).some((row) => row[column]);
  return rows.map((row) => row.filter((_, column) => isUsed(column)));
}
