// What goes into Web Storage. That is small, but unlike IndexedDB it is written at once, so a page
// that is being left can still use it.
import { uniqueId } from "../ids.ts";
import type { Workbench } from "../workbench.ts";
import type { Change } from "./revisions.ts";

/** How a tab was left. */
export interface Desk extends Pick<Workbench, "selection" | "view" | "showsIndex"> {
  /** The open one comes first. */
  readonly works: readonly { readonly id: number; readonly revision: number }[];
}

export interface Notes {
  /** This tab's, or for a new tab that of the one last used. */
  readDesk(): Desk | null;
  writeDesk(desk: Desk): void;
  /** The changes that any page had not stored when it was left. */
  readUnstored(): Change[];
  /** Makes those this page's to store. */
  takeOver(): void;
  /** They replace those that were taken over or written before. Gives whether there was room. */
  writeUnstored(changes: readonly Change[]): boolean;
}

type Area = "localStorage" | "sessionStorage";

/** Even to look at Web Storage throws, where the browser forbids it. */
function attempt<Result>(act: () => Result): Result | null {
  try {
    return act();
  } catch {
    return null;
  }
}

/** All keys begin with `place`. */
export function openNotes(place: string, areas: Pick<Window, Area>): Notes {
  const deskKey = `${place} desk`;
  const prefix = `${place} unstored `;
  const ownKey = `${prefix}${uniqueId()}`;
  let seen: string[] = [];
  let takenOver: string[] = [];

  const read = <Value>(area: Area, key: string): Value | null =>
    attempt(() => JSON.parse(areas[area].getItem(key) ?? "null"));

  function unstoredKeys(): string[] {
    const { localStorage } = areas;
    const keys = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? "");
    return keys.filter((key) => key.startsWith(prefix));
  }

  function writeUnstored(changes: readonly Change[]): true {
    const { localStorage } = areas;
    if (changes.length > 0) {
      localStorage.setItem(ownKey, JSON.stringify(changes));
    } else {
      localStorage.removeItem(ownKey);
    }
    for (const key of takenOver.splice(0)) {
      localStorage.removeItem(key);
    }
    return true;
  }

  return {
    readDesk: () => read<Desk>("sessionStorage", deskKey) ?? read<Desk>("localStorage", deskKey),
    writeDesk(desk) {
      attempt(() => areas.sessionStorage.setItem(deskKey, JSON.stringify(desk)));
      attempt(() => areas.localStorage.setItem(deskKey, JSON.stringify(desk)));
    },
    readUnstored() {
      seen = attempt(unstoredKeys) ?? [];
      return seen.flatMap((key) => read<Change[]>("localStorage", key) ?? []);
    },
    takeOver() {
      takenOver = [...seen];
    },
    writeUnstored: (changes) => attempt(() => writeUnstored(changes)) ?? false,
  };
}
