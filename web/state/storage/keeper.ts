// Brings the storage into line with one tab's works. It removes only revisions that this tab has
// read or written, so it cannot touch what another tab has done since.
import { uniqueId } from "../ids.ts";
import { isIrreplaceable, worthKeeping } from "../keeping.ts";
import type { Work, Workbench } from "../workbench.ts";
import type { Database } from "./database.ts";
import type { Notes } from "./notes.ts";
import { type Change, contentsOf, revisionOf } from "./revisions.ts";

export type Saving = "stored" | "full" | "failed";

/** A work as it was found. */
export interface Found {
  readonly work: Work;
  readonly revision: number;
  /** Otherwise it is still in a note, or in the value of version 1. */
  readonly isStored: boolean;
  /** The revisions that go once it is stored. */
  readonly replaces: readonly number[];
}

export interface Findings {
  readonly works: readonly Found[];
  /** The revisions of works that have been deleted. */
  readonly deleted: readonly number[];
  readonly hasVersion1: boolean;
}

export class Keeper {
  readonly #database: Database;
  readonly #notes: Notes;
  readonly #revisions = new WeakMap<Work, number>();
  /** Each revision that is in the database or on its way there, with the id of its work. */
  readonly #issued = new Map<number, number | null>();
  readonly #stored = new Set<number>();
  readonly #storedFiles = new Set<number>();
  #hasVersion1: boolean;
  #works: readonly Work[];
  #queue: Promise<Saving> = Promise.resolve("stored");

  constructor(database: Database, notes: Notes, { works, deleted, hasVersion1 }: Findings) {
    this.#database = database;
    this.#notes = notes;
    this.#hasVersion1 = hasVersion1;
    this.#works = works.map(({ work }) => work);
    for (const id of deleted) {
      this.#issued.set(id, null);
    }
    for (const { work, revision, isStored, replaces } of works) {
      this.#revisions.set(work, revision);
      for (const id of [revision, ...replaces]) {
        this.#issued.set(id, work.id);
      }
      if (isStored) {
        this.#markStored(work);
      }
    }
  }

  /** Notes at once how the tab stands. `save` then stores its works. */
  follow(state: Workbench): void {
    const { selection, view, showsIndex } = state;
    this.#works = worthKeeping(state);
    const works = this.#works.map((work) => ({ id: work.id, revision: this.#revisionId(work) }));
    this.#notes.writeDesk({ works, selection, view, showsIndex });
  }

  /** Each turn stores the works as they are by then, so quick edits are stored together. */
  save(): Promise<Saving> {
    this.#queue = this.#queue.then(() => this.#saveAll());
    return this.#queue;
  }

  /** For a page that is being left, and cannot wait. Gives whether every edit will outlast it. */
  leave(): boolean {
    const unstored = this.#unstored();
    const changes = [this.#removal(), ...unstored.map((work) => this.#addition(work))];
    const isNoted = this.#notes.writeUnstored(changes.filter(hasEffect));
    const hasItsFiles = (work: Work) =>
      [...contentsOf(work).keys()].every((id) => this.#storedFiles.has(id));
    return unstored.filter(isIrreplaceable).every((work) => isNoted && hasItsFiles(work));
  }

  /** One at a time, so that a model too large to store costs no other work its place. */
  async #saveAll(): Promise<Saving> {
    const results = [await this.#write(this.#removal())];
    for (const { id } of this.#unstored()) {
      const work = this.#unstored().find((latest) => latest.id === id);
      results.push(work ? await this.#write(this.#addition(work), work) : "stored");
    }
    const failure = results.find((result) => result !== "stored");
    if (!failure && this.#unstored().length === 0) {
      this.#notes.writeUnstored([this.#removal()].filter(hasEffect));
      if (this.#hasVersion1) {
        this.#hasVersion1 = false;
        await this.#database.removeVersion1().catch(() => {});
      }
    }
    return failure ?? "stored";
  }

  async #write(change: Change, work?: Work): Promise<Saving> {
    try {
      if (hasEffect(change)) {
        await this.#database.write(change, work ? contentsOf(work) : new Map());
      }
    } catch (error) {
      return error instanceof Error && error.name === "QuotaExceededError" ? "full" : "failed";
    }
    for (const id of change.removed) {
      this.#issued.delete(id);
      this.#stored.delete(id);
    }
    if (work) {
      this.#markStored(work);
    }
    return "stored";
  }

  #revisionId(work: Work): number {
    const id = this.#revisions.get(work) ?? uniqueId();
    this.#revisions.set(work, id);
    return id;
  }

  #markStored(work: Work): void {
    this.#stored.add(this.#revisionId(work));
    for (const id of contentsOf(work).keys()) {
      this.#storedFiles.add(id);
    }
  }

  #unstored(): Work[] {
    return this.#works.filter((work) => !this.#stored.has(this.#revisionId(work)));
  }

  #addition(work: Work): Change {
    const id = this.#revisionId(work);
    this.#issued.set(id, work.id);
    const earlier = [...this.#issued].filter(([other, owner]) => owner === work.id && other !== id);
    return { added: revisionOf(work, id), removed: earlier.map(([other]) => other) };
  }

  /** Of the works that the tab no longer has. */
  #removal(): Change {
    const present = new Set<number | null>(this.#works.map(({ id }) => id));
    const gone = [...this.#issued].filter(([, owner]) => !present.has(owner));
    return { removed: gone.map(([id]) => id) };
  }
}

function hasEffect({ added, removed }: Change): boolean {
  return added !== undefined || removed.length > 0;
}
