// Revisions and their files in IndexedDB, which all tabs share.
import { createStore, del, promisifyRequest } from "idb-keyval";
import type { Change, Contents, Revision } from "./revisions.ts";
import type { WholeWorkbench } from "./version1.ts";

export interface Stored {
  readonly revisions: readonly Revision[];
  readonly contents: Contents;
  readonly version1?: WholeWorkbench;
}

export interface Database {
  read(): Promise<Stored>;
  /** `contents` has the files of the revision that is added. */
  write(change: Change, contents: Contents): Promise<void>;
  removeVersion1(): Promise<void>;
}

/** All keys begin with `place`. */
export function openDatabase(place: string): Database {
  const transact = createStore("keyval-store", "keyval");
  type Kind = "revision" | "file";
  const keyOf = (kind: Kind, id: number) => [place, kind, id];
  const every = (kind: Kind) => IDBKeyRange.bound(keyOf(kind, -Infinity), keyOf(kind, Infinity));
  const revisionsIn = (store: IDBObjectStore) =>
    promisifyRequest<Revision[]>(store.getAll(every("revision")));

  async function read(store: IDBObjectStore): Promise<Stored> {
    const files = await promisifyRequest<[number, Blob][]>(store.getAll(every("file")));
    return {
      contents: new Map(files),
      revisions: await revisionsIn(store),
      version1: await promisifyRequest(store.get(place)),
    };
  }

  async function add(store: IDBObjectStore, revision: Revision, contents: Contents) {
    for (const [id, content] of contents) {
      if ((await promisifyRequest(store.count(keyOf("file", id)))) === 0) {
        store.put([id, content], keyOf("file", id));
      }
    }
    store.put(revision, keyOf("revision", revision.id));
  }

  /** A file goes with the last revision that has it. */
  async function remove(store: IDBObjectStore, { added, removed }: Change) {
    const released: number[] = [];
    for (const id of removed) {
      const old = await promisifyRequest<Revision | undefined>(store.get(keyOf("revision", id)));
      released.push(...(old?.fileIds ?? []).filter((file) => !added?.fileIds.includes(file)));
      store.delete(keyOf("revision", id));
    }
    const remaining = released.length > 0 ? await revisionsIn(store) : [];
    const used = new Set(remaining.flatMap(({ fileIds }) => fileIds));
    for (const id of released.filter((file) => !used.has(file))) {
      store.delete(keyOf("file", id));
    }
  }

  async function write(store: IDBObjectStore, change: Change, contents: Contents) {
    if (change.added) {
      await add(store, change.added, contents);
    }
    await remove(store, change);
    await promisifyRequest(store.transaction);
  }

  return {
    read: () => transact("readonly", read),
    write: (change, contents) => transact("readwrite", (store) => write(store, change, contents)),
    removeVersion1: () => del(place, transact),
  };
}
