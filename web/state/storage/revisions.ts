// A stored work never changes. An edit stores a new revision, and deletes the one that it was made
// from. So two tabs that edit one work leave two revisions, and neither can overwrite the other.
import { withoutContent } from "../files.ts";
import type { HeldFile, Work } from "../workbench.ts";

export interface Revision {
  readonly id: number;
  /** The work, with null for the content of each file. Files are large, and are stored once. */
  readonly json: string;
  readonly fileIds: readonly number[];
}

/** Contents, by the id of the file. */
export type Contents = ReadonlyMap<number, Blob>;

/** It is made whole or not at all. */
export interface Change {
  readonly added?: Revision;
  /** The ids of revisions. */
  readonly removed: readonly number[];
}

function isFile(value: unknown): value is HeldFile {
  return (value as HeldFile | null)?.content instanceof Blob;
}

/** Wherever in the work they are, but for those that stay on the disk. */
export function contentsOf(work: Work): Contents {
  const contents = new Map<number, Blob>();
  function visit(value: unknown): void {
    if (isFile(value) && !value.onDisk) {
      contents.set(value.id, value.content);
    } else if (typeof value === "object" && value !== null) {
      Object.values(value).forEach(visit);
    }
  }
  visit(work);
  return contents;
}

export function revisionOf(work: Work, id: number): Revision {
  const json = JSON.stringify(work, (_, value) => (value instanceof Blob ? null : value));
  return { id, json, fileIds: [...contentsOf(work).keys()] };
}

export function isWhole({ fileIds }: Revision, contents: Contents): boolean {
  return fileIds.every((id) => contents.has(id));
}

export function workOf({ json }: Revision, contents: Contents): Work {
  return JSON.parse(json, (_, value) => {
    if (value?.content !== null) {
      return value;
    }
    return value.onDisk ? withoutContent(value) : { ...value, content: contents.get(value.id) };
  });
}
