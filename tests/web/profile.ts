// A browser's storage in memory, and tabs that share it.
import type { Database } from "../../web/state/storage/database.ts";
import type { Keeper } from "../../web/state/storage/keeper.ts";
import { openNotes } from "../../web/state/storage/notes.ts";
import { restore, type Upgrade } from "../../web/state/storage/restore.ts";
import type { Change, Contents, Revision } from "../../web/state/storage/revisions.ts";
import type { WholeWorkbench } from "../../web/state/storage/version1.ts";
import { update } from "../../web/state/update.ts";
import { type Action, initialWorkbench, type Workbench } from "../../web/state/workbench.ts";

function webStorage(): Storage {
  const items = new Map<string, string>();
  return {
    get length() {
      return items.size;
    },
    key: (place) => [...items.keys()][place] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
    clear: () => items.clear(),
  };
}

interface Tab {
  state: Workbench;
  readonly keeper: Keeper;
  actUnsaved(...actions: Action[]): void;
  act(...actions: Action[]): ReturnType<Keeper["save"]>;
  reload(): Promise<Tab>;
}

export class Profile implements Database {
  readonly localStorage = webStorage();
  version1: WholeWorkbench | undefined;
  upgrade: Upgrade = async (work) => work;
  roomForFiles = Infinity;
  #revisions: Revision[] = [];
  #contents: Contents = new Map();

  async read() {
    return { revisions: this.#revisions, contents: this.#contents, version1: this.version1 };
  }

  async write({ added, removed }: Change, contents: Contents) {
    const others = this.#revisions.filter(({ id }) => id !== added?.id && !removed.includes(id));
    const revisions = added ? [...others, added] : others;
    const used = revisions.flatMap(({ fileIds }) => fileIds);
    const files = new Map([...this.#contents, ...contents].filter(([id]) => used.includes(id)));
    if ([...files.values()].reduce((sum, { size }) => sum + size, 0) > this.roomForFiles) {
      throw new DOMException("no room", "QuotaExceededError");
    }
    this.#revisions = revisions;
    this.#contents = files;
  }

  async removeVersion1() {
    this.version1 = undefined;
  }

  async openTab(sessionStorage = webStorage()): Promise<Tab> {
    const notes = openNotes("page", { localStorage: this.localStorage, sessionStorage });
    const fresh = initialWorkbench({ name: "first", text: "first" });
    const { state, keeper } = await restore(fresh, this, notes, this.upgrade);
    const tab: Tab = {
      state,
      keeper,
      actUnsaved(...actions) {
        tab.state = actions.reduce(update, tab.state);
        keeper.follow(tab.state);
      },
      act(...actions) {
        tab.actUnsaved(...actions);
        return keeper.save();
      },
      reload: () => {
        keeper.leave();
        return this.openTab(sessionStorage);
      },
    };
    await tab.act();
    return tab;
  }
}
