// A link opens in a new tab, and all tabs store into one place. None may cost another its work.
import { isSpare, type Work, type Workbench } from "./workbench.ts";

/** Of the user's own works, and as many again of those that can be opened anew. */
const RECENT_STORED = 8;

export function worksOf(state: Workbench | null): readonly Work[] {
  return state ? [state.work, ...state.recent] : [];
}

/** Looking at many links or examples does not push the user's own work out. */
function trimmed(works: readonly Work[]): Work[] {
  const isOwn = ({ edited, origin }: Work) => edited || !["example", "link"].includes(origin);
  const worthy = works.filter((work) => !isSpare(work));
  const kept = [
    ...worthy.filter(isOwn).slice(0, RECENT_STORED),
    ...worthy.filter((work) => !isOwn(work)).slice(0, RECENT_STORED),
  ];
  return worthy.filter((work) => kept.includes(work));
}

/**
 * What to store. A tab writes only what it has changed since it last read or wrote `known`, and
 * leaves the rest as it is `stored`.
 */
export function merged(
  state: Workbench,
  known: readonly Work[],
  stored: readonly Work[],
): Workbench {
  const mine = worksOf(state);
  const has = (works: readonly Work[], { id }: Work) => works.some((work) => work.id === id);
  const changed = mine.filter((work) => !known.includes(work));
  const isDropped = (work: Work) => has(known, work) && !has(mine, work);
  const works = [...changed, ...stored.filter((work) => !has(changed, work) && !isDropped(work))];

  const isOpen = ({ id }: Work) => id === state.work.id;
  const recent = trimmed(works.filter((work) => !isOpen(work)));
  return { ...state, work: works.find(isOpen) ?? state.work, recent };
}
