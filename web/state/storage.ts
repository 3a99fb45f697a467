// The state outlasts a reload in IndexedDB, which holds files as they are.
import { get, update } from "idb-keyval";
import { merged, worksOf } from "./merging.ts";
import { STATE_VERSION, type Work, type Workbench } from "./workbench.ts";

/** A copy of the page under another path of the same host has work of its own. */
function key(): string {
  return `ulpscope ${location.pathname}`;
}

/** The works as this tab last read or wrote them. */
let known: readonly Work[] = [];

/** A stored state may have one seed and one limit for all its works, and no `nextId`. */
type Stored = Workbench & Partial<Pick<Work, "seed" | "limit">>;

export function upgraded(stored: Stored | undefined): Workbench | null {
  if (stored?.version !== STATE_VERSION) {
    return null;
  }
  const { seed = 0, limit = null, nextId = 0, ...state } = stored;
  const shared = { seed, limit };
  const whole = (work: Work) => ({ ...shared, ...work });
  return { ...state, nextId, work: whole(state.work), recent: state.recent.map(whole) };
}

/** Null if there is none, if another version stored it, or if the browser forbids storage. */
export async function restore(): Promise<Workbench | null> {
  try {
    const state = upgraded(await get<Stored>(key()));
    known = worksOf(state);
    return state;
  } catch {
    return null;
  }
}

/** Gives whether the browser took it. */
export async function store(state: Workbench): Promise<boolean> {
  try {
    await update<Stored>(key(), (stored) => merged(state, known, worksOf(upgraded(stored))));
    known = worksOf(state);
    return true;
  } catch {
    return false;
  }
}
