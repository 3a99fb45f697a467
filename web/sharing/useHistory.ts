// Each work that is opened has an entry in the browser's history, which holds the work's id. So
// Back and a reload return to the work as it was left, and not as its link had it.
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { fragmentOf, routeOf } from "../../wasm/sharing/addresses.ts";
import type { Opener } from "../opening/useOpening.ts";
import { worksOf } from "../state/merging.ts";
import type { Action, Loaded, Work, Workbench } from "../state/workbench.ts";
import { IS_EMBEDDED } from "./embedding.ts";

interface Entry {
  readonly workId: number;
  readonly showsIndex: boolean;
}

/** Any change makes another work, so a link stays in the address only while it is true. */
const linkFragments = new WeakMap<Work, string>();

/** How each work was left. Some are no longer among the recent ones, as copies of later works. */
const visited = new Map<number, Loaded>();

function currentEntry(): Entry | null {
  return history.state;
}

function fragmentFor({ work, showsIndex }: Workbench): string {
  if (showsIndex) {
    return fragmentOf({ to: "index" });
  }
  const name = work.study?.name;
  return linkFragments.get(work) ?? (name ? fragmentOf({ to: "lesson", name }) : "");
}

function noteLink(work: Work): void {
  if (work.origin === "link" && !work.edited && routeOf(location.hash)?.to === "packed") {
    linkFragments.set(work, location.hash);
  }
}

/** An entry with no state is one that the user has just made, and it becomes this work's. */
function record(state: Workbench): void {
  const entry: Entry = { workId: state.work.id, showsIndex: state.showsIndex ?? false };
  const current = currentEntry();
  const fragment = fragmentFor(state);
  const address = location.pathname + location.search + fragment;
  if (current && (current.workId !== entry.workId || current.showsIndex !== entry.showsIndex)) {
    history.pushState(entry, "", address);
  } else if (!current || location.hash !== fragment) {
    history.replaceState(entry, "", address);
  }
}

/** Null if the entry's work is gone. */
function returnTo({ workId, showsIndex }: Entry, state: Workbench): Action[] | null {
  const left = visited.get(workId);
  const showIndex: Action = { type: "showIndex", isShown: showsIndex };
  const work = worksOf(state).find(({ id }) => id === workId);
  if (!work) {
    history.replaceState(null, "");
    return left ? [{ type: "load", work: left.work, selection: left.selection }, showIndex] : null;
  }
  // After a reload, only the address knows that the work came from a link.
  if (!left) {
    noteLink(work);
  }
  const select: Action = { type: "select", selection: left?.selection ?? {} };
  return [{ type: "reopen", id: workId }, select, showIndex];
}

/** Gives whether the address that the page started at is still being opened. */
export function useHistory(
  state: Workbench,
  dispatch: (action: Action) => void,
  opener: Opener,
): boolean {
  const [phase, setPhase] = useState<"starting" | "following" | "settled">("starting");
  const recordedId = useRef(state.work.id);

  const follow = useEffectEvent(async () => {
    opener.dismiss();
    const entry = IS_EMBEDDED ? null : currentEntry();
    const actions = entry && returnTo(entry, state);
    const route = routeOf(location.hash);
    if (actions) {
      actions.forEach(dispatch);
    } else if (route) {
      setPhase(phase === "starting" ? phase : "following");
      await opener.openRoute(route);
    } else {
      dispatch({ type: "showIndex", isShown: false });
    }
    setPhase("settled");
  });
  useEffect(() => {
    const listener = () => follow();
    listener();
    window.addEventListener("popstate", listener);
    return () => window.removeEventListener("popstate", listener);
  }, []);

  const isSettled = phase === "settled" && !opener.remote;
  useEffect(() => {
    const { work, selection, showsIndex } = state;
    if (isSettled && !IS_EMBEDDED) {
      if (!currentEntry() && work.id !== recordedId.current) {
        noteLink(work);
      }
      recordedId.current = work.id;
      visited.set(work.id, { work, selection });
      record(state);
    }
    document.title = `${showsIndex ? "Lessons" : work.name} · ulpscope`;
  }, [state, isSettled]);

  return phase === "starting";
}
