// Each work that is opened has an entry in the browser's history, which holds the work's id. So
// Back and a reload return to the work as it was left, and not as its link had it.
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { fragmentOf, routeOf } from "../../workspace/sharing/addresses.ts";
import { IS_EMBEDDED, IS_SERVED } from "../state/embedding.ts";
import { worksOf } from "../state/keeping.ts";
import type { Action, Selection, Work, Workbench } from "../state/workbench.ts";
import { workTitle } from "../state/workbench.ts";
import type { Opener } from "./useOpening.ts";

interface Entry {
  readonly workId: number;
  readonly showsIndex: boolean;
}

/** Any change makes another work, so a link stays in the address only while it is true. */
const linkFragments = new WeakMap<Work, string>();

/** What was selected in each work when it was left. */
const selections = new Map<number, Selection>();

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
  const work = worksOf(state).find(({ id }) => id === workId);
  if (!work) {
    history.replaceState(null, "");
    return null;
  }
  const selection = selections.get(workId);
  // After a reload, only the address knows that the work came from a link.
  if (!selection) {
    noteLink(work);
  }
  return [
    { type: "reopen", id: workId },
    { type: "select", selection: selection ?? {} },
    { type: "showIndex", isShown: showsIndex },
  ];
}

/** Gives whether the address that the page started at is still being opened. */
export function useHistory(
  state: Workbench,
  dispatch: (action: Action) => void,
  opener: Opener,
): boolean {
  const [phase, setPhase] = useState<"starting" | "following" | "settled">("starting");
  const recorded = useRef(state);
  /** The latest move through the history, and whether what its address says went unopened. */
  const move = useRef({ isRefused: false });

  const follow = useEffectEvent(async () => {
    const own = { isRefused: false };
    move.current = own;
    opener.dismiss();
    const entry = IS_EMBEDDED || IS_SERVED ? null : currentEntry();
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
    if (move.current === own) {
      setPhase("settled");
    }
  });
  useEffect(() => {
    const listener = () => follow();
    listener();
    window.addEventListener("popstate", listener);
    return () => window.removeEventListener("popstate", listener);
  }, []);

  const isSettled = phase === "settled" && !opener.remote;
  useEffect(() => {
    if (!isSettled || IS_EMBEDDED || IS_SERVED) {
      return;
    }
    const { work, selection, showsIndex } = state;
    const before = recorded.current;
    recorded.current = state;
    selections.set(work.id, selection);
    if (!currentEntry() && routeOf(location.hash)) {
      // An address that did not open stays until the work changes, so that a reload tries again.
      if (work === before.work && showsIndex === before.showsIndex) {
        move.current.isRefused = true;
        return;
      }
      if (!move.current.isRefused && state.nextId !== before.nextId) {
        noteLink(work);
      }
    }
    record(state);
  }, [state, isSettled]);

  // After the entry is made, since the title names the entry in the browser's list.
  const title = state.showsIndex ? "Lessons" : workTitle(state.work);
  useEffect(() => {
    document.title = `${title} · ulpscope`;
  }, [title]);

  return phase === "starting";
}
