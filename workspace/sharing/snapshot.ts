// A document with its files at hand. The page and the command line make and open these.
import type { Document, Remote } from "./document.ts";

type With<Entry, Content> = Omit<Entry, "content"> & { readonly content: Content };

export type Snapshot<Content = Blob> = Omit<Document, "model" | "files"> & {
  readonly model: With<Document["model"], Content>;
  readonly files?: readonly With<NonNullable<Document["files"]>[number], Content>[];
};

/** Some of its files may lie at an address. */
export type PartialSnapshot = Snapshot<Blob | Remote>;

export interface SharedFile<Content = Blob> {
  readonly name: string;
  readonly content: Content;
}

/** A file without what does not affect the results, and the file as the user has it. */
export interface Copies {
  readonly stripped: Blob;
  readonly original: Blob;
}

/** The model comes first. */
export function filesOf<Content>({ model, files = [] }: Snapshot<Content>): SharedFile<Content>[] {
  return [model, ...files];
}

export function originalsOf(copies: Snapshot<Copies>): Blob[] {
  return filesOf(copies).map(({ content }) => content.original);
}

/** Changes the content of each file, one after another, in the order of `filesOf`. */
export async function mapContents<From, To>(
  snapshot: Snapshot<From>,
  change: (file: SharedFile<From>, index: number) => To | Promise<To>,
): Promise<Snapshot<To>> {
  const model = { ...snapshot.model, content: await change(snapshot.model, 0) };
  const files = [];
  for (const file of snapshot.files ?? []) {
    files.push({ ...file, content: await change(file, files.length + 1) });
  }
  return { ...snapshot, model, files };
}

/**
 * A token skeleton in place of the model. It names no node and has no files, so whatever speaks
 * of either is left out too.
 */
export function structureOf(
  { columns, seed, limit, measures, view }: Snapshot<unknown>,
  tokens: string,
): Snapshot {
  const plans = new Set(columns.map(({ plan }) => plan));
  return {
    model: { name: "structure.json", content: new Blob([tokens]) },
    columns: [...plans].map((plan) => ({ plan, nodes: [], keep: [] })),
    seed,
    limit,
    measures: measures && { ...measures, outputKinds: undefined },
    view,
  };
}
