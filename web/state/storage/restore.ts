// Puts a tab's workbench together from all that is stored.
import { uniqueId } from "../ids.ts";
import type { Work, Workbench } from "../workbench.ts";
import { NO_SELECTION } from "../workbench.ts";
import type { Database, Stored } from "./database.ts";
import { type Findings, type Found, Keeper } from "./keeper.ts";
import type { Desk, Notes } from "./notes.ts";
import { type Change, isWhole, workOf } from "./revisions.ts";
import { worksOfVersion1 } from "./version1.ts";

const NOTHING: Findings = { works: [], deleted: [], hasVersion1: false };

/** Its id serves as its revision's, so that to read it twice makes no second copy. */
function foundInVersion1(work: Work): Found {
  return { work, revision: work.id, isStored: false, replaces: [] };
}

/** Rewrites the formulas in a work of version 1. */
export type Upgrade = (work: Work) => Promise<Work>;

async function findingsIn(
  { revisions, contents, version1 }: Stored,
  noted: readonly Change[],
  upgrade: Upgrade,
): Promise<Findings> {
  // If the core cannot be loaded, they stay in the storage for the next visit.
  const oldWorks =
    version1 && (await Promise.all(worksOfVersion1(version1).map(upgrade)).catch(() => undefined));
  const works = new Map<number, Found>();
  for (const work of oldWorks ?? []) {
    works.set(work.id, foundInVersion1(work));
  }
  for (const revision of revisions) {
    const work = workOf(revision, contents);
    works.set(revision.id, { work, revision: revision.id, isStored: true, replaces: [] });
  }
  // A work whose new files never reached the database stays as it was before them.
  const changes = noted.filter(({ added }) => !added || isWhole(added, contents));
  for (const { added, removed } of changes) {
    if (added) {
      const work = workOf(added, contents);
      works.set(added.id, { work, revision: added.id, isStored: false, replaces: removed });
    }
  }
  for (const id of changes.flatMap(({ removed }) => removed)) {
    works.delete(id);
  }
  const deleted = changes.flatMap(({ added, removed }) => (added ? [] : removed));
  return { works: [...works.values()], deleted, hasVersion1: oldWorks !== undefined };
}

/**
 * In the order of the desk, with what other tabs have added next after the open work. Where two
 * tabs have edited one work, this tab's revision keeps its id and its place.
 */
function arranged(found: readonly Found[], desk: Desk | null): Found[] {
  const placed = (desk?.works ?? []).flatMap(
    ({ id, revision }) =>
      found.find((entry) => entry.revision === revision) ??
      found.find(({ work }) => work.id === id) ??
      [],
  );
  const ids = new Set<number>();
  const all = new Set([...placed, ...found]);
  const distinct = [...all].map((entry) => {
    const id = ids.has(entry.work.id) ? uniqueId() : entry.work.id;
    ids.add(id);
    return { ...entry, work: { ...entry.work, id } };
  });
  const known = distinct.splice(0, new Set(placed).size);
  return known.toSpliced(1, 0, ...distinct);
}

/** `fresh` is what a first visit shows. */
export async function restore(
  fresh: Workbench,
  database: Database,
  notes: Notes,
  upgrade: Upgrade,
) {
  // This goes first, since another tab may move them into the database at any moment.
  const noted = notes.readUnstored();
  // A browser may forbid storage. The first attempt to save then says so.
  const stored = await database.read().catch(() => null);
  const findings = stored ? await findingsIn(stored, noted, upgrade) : NOTHING;
  if (stored) {
    notes.takeOver();
  }
  const desk = notes.readDesk();
  const works = arranged(findings.works, desk);
  const keeper = new Keeper(database, notes, { ...findings, works });

  const [work = fresh.work, ...recent] = works.map((found) => found.work);
  const { selection, view, showsIndex } = desk ?? stored?.version1 ?? fresh;
  const isSameWork = !desk || desk.works[0]?.id === work.id;
  const state: Workbench = {
    work,
    recent,
    nextId: uniqueId(),
    selection: isSameWork ? selection : NO_SELECTION,
    view,
    showsIndex,
  };
  return { state, keeper };
}
