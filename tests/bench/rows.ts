// The lines of the benchmark's table.

export interface Row {
  readonly work: string;
  /** What was measured, with units. */
  readonly measured: string;
  readonly figure: number;
  readonly target: { readonly least: number } | { readonly most: number };
  readonly unit?: string;
}

export function digits(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export const milliseconds = (seconds: number) => `${digits(1000 * seconds)} ms`;
export const megabytes = (bytes: number) => `${digits(bytes / 1e6)} MB`;

/** ulpscope's speed as a share of the other's. */
export function speedRow(work: string, ours: number, theirs: number, least: number): Row {
  const measured = `${milliseconds(ours)} / ${milliseconds(theirs)}`;
  return { work, measured, figure: theirs / ours, target: { least }, unit: "of the speed" };
}

/** ulpscope's time as a multiple of the other's. */
export function timeRow(work: string, ours: number, theirs: number, most: number): Row {
  const measured = `${milliseconds(ours)} / ${milliseconds(theirs)}`;
  return { work, measured, figure: ours / theirs, target: { most }, unit: "times the time" };
}

export const HEADING = "| work | measured | result | target |\n| --- | --- | --- | --- |";

export function markdown({ work, measured, figure, target, unit = "" }: Row): string {
  const isMet = "least" in target ? figure >= target.least : figure <= target.most;
  const wanted = "least" in target ? `≥ ${target.least}` : `≤ ${digits(target.most)}`;
  return `| ${work} | ${measured} | ${digits(figure)} ${unit} | ${wanted}${isMet ? "" : ", missed"} |`;
}
