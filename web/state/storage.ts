// The state outlasts a reload in IndexedDB, which holds files as they are.
import { get, set } from "idb-keyval";
import { STATE_VERSION, type Workbench } from "./workbench.ts";

/** A copy of the page under another path of the same host has work of its own. */
const KEY = `ulpscope ${location.pathname}`;
const RECENT_STORED = 8;

/** Null if there is none, if another version stored it, or if the browser forbids storage. */
export async function restore(): Promise<Workbench | null> {
  try {
    const stored = await get<Workbench>(KEY);
    return stored?.version === STATE_VERSION ? stored : null;
  } catch {
    return null;
  }
}

/** Gives whether the browser took it. */
export async function store(state: Workbench): Promise<boolean> {
  try {
    await set(KEY, { ...state, recent: state.recent.slice(0, RECENT_STORED) });
    return true;
  } catch {
    return false;
  }
}
