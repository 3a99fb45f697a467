import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { columnOf } from "../../web/state/columns.ts";
import { isIrreplaceable, worksOf } from "../../web/state/keeping.ts";
import type { Action, Work, Workbench } from "../../web/state/workbench.ts";
import { VERSION_1 } from "../fixtures/browser-storage.ts";
import { Profile } from "./profile.ts";

const open = (name: string, origin: Work["origin"] = "file"): Action => ({
  type: "open",
  file: { name, text: name },
  origin,
});
const edit = (text: string): Action => ({ type: "edit", text });
const attach = (id: number, content: string): Action => ({
  type: "attach",
  files: [{ id, name: `${id}.csv`, role: "tensors", content: new Blob([content]) }],
});
const texts = (state: Workbench) => worksOf(state).map(({ text }) => text);
const numbered = (stem: string) => Array.from({ length: 20 }, (_, index) => `${stem} ${index}`);

test("every edited work outlasts a reload, and the latest of the others", async () => {
  const tab = await new Profile().openTab();
  const fix = { ...columnOf("float16"), keep: ["3"] };
  await tab.act(open("fixed", "example"), { type: "setColumns", columns: [fix], selected: 1 });
  await tab.act(open("pasted", "paste"), open("file"));
  await tab.act(...numbered("typed").flatMap((text) => [open("new", "formula"), edit(text)]));
  await tab.act(...numbered("link").map((name) => open(name, "link")));
  const { state } = await tab.reload();
  expect(texts(state)).toEqual([
    ...numbered("link").slice(11).reverse(),
    ...numbered("typed").reverse(),
    "file",
    "pasted",
    "fixed",
  ]);
  expect(state.recent.at(-1)?.columns).toEqual([fix]);
});

test("two tabs that edit one work each keep theirs, and find the other's", async () => {
  const profile = new Profile();
  const first = await profile.openTab();
  const second = await profile.openTab();
  await first.act(edit("typed"));
  await second.act({ type: "setLimit", limit: 0.5 });
  const [typed, limited] = [
    { text: "typed", limit: null },
    { text: "first", limit: 0.5 },
  ];
  const { state } = await first.reload();
  expect(worksOf(state)).toMatchObject([typed, limited]);
  expect(state.recent[0]?.id).not.toBe(state.work.id);
  expect(worksOf((await second.reload()).state)).toMatchObject([limited, typed]);
});

test("a tab that only looks makes no second version", async () => {
  const profile = new Profile();
  const first = await profile.openTab();
  const second = await profile.openTab();
  await first.act(edit("typed"));
  await second.act({ type: "select", selection: { element: 3 } });
  expect(texts((await second.reload()).state)).toEqual(["typed"]);
});

test("an edit that the database never saw outlasts a reload, and is then stored", async () => {
  const profile = new Profile();
  const tab = await profile.openTab();
  await tab.act(attach(1, "1,2"));
  tab.actUnsaved(edit("last moment"));
  expect(tab.keeper.leave()).toBe(true);
  const { state } = await tab.reload();
  expect(texts(state)).toEqual(["last moment"]);
  expect(await state.work.drops[0]?.[0]?.content.text()).toBe("1,2");
  profile.localStorage.clear();
  expect(texts((await profile.openTab()).state)).toEqual(["last moment"]);
});

test("an edit is found even while another tab is moving it into the database", async () => {
  const profile = new Profile();
  const tab = await profile.openTab();
  tab.actUnsaved(edit("last moment"));
  const before = await profile.read();
  vi.spyOn(profile, "read").mockImplementationOnce(async () => {
    await profile.openTab();
    return before;
  });
  expect(texts((await tab.reload()).state)).toEqual(["last moment"]);
});

test("a file that is not stored yet is a reason to stay", async () => {
  const tab = await new Profile().openTab();
  await tab.act(edit("typed"));
  tab.actUnsaved(attach(1, "1,2"));
  expect(tab.keeper.leave()).toBe(false);
  expect(worksOf((await tab.reload()).state)).toMatchObject([{ text: "typed", drops: [] }]);
});

test("a work that does not fit is reported, costs no other, and fits once room is made", async () => {
  const profile = new Profile();
  profile.roomForFiles = 10;
  const tab = await profile.openTab();
  expect(await tab.act(attach(1, "12345678"))).toBe("stored");
  const old = tab.state.work.id;
  expect(await tab.act(open("big"), attach(2, "12345678"), open("a"), edit("small"))).toBe("full");
  expect(texts((await profile.openTab()).state)).toEqual(["small", "first"]);
  expect(await tab.act({ type: "delete", ids: [old] })).toBe("stored");
  expect(texts((await tab.reload()).state)).toEqual(["small", "big"]);
});

test("what version 0.1.0 stored opens whole, and stays so", async () => {
  const profile = new Profile();
  const revive = (_: string, value: { base64?: string } | null) =>
    value?.base64 ? new Blob([Buffer.from(value.base64, "base64")]) : value;
  const old: Workbench = JSON.parse(VERSION_1, revive);
  profile.version1 = old;
  const whole = worksOf(old).map((work) => ({ ...work, edited: true }));

  const tab = await profile.openTab();
  expect(profile.version1).toBeUndefined();
  for (const { state } of [tab, await tab.reload()]) {
    expect(worksOf(state)).toEqual(whole);
    expect(state.view.notation).toBe("words");
    expect(await state.work.drops[0]?.[1]?.content.text()).toBe("1,2,3");
  }

  const full = new Profile();
  Object.assign(full, { version1: old, roomForFiles: 0 });
  expect(worksOf((await (await full.openTab()).reload()).state)).toEqual(whole);
});

test("work of version 1 is upgraded once, and stays stored while that cannot be done", async () => {
  const profile = new Profile();
  const { work, ...rest } = JSON.parse(VERSION_1);
  profile.version1 = { ...rest, work: { ...work, text: "old" }, recent: [] };
  profile.upgrade = () => Promise.reject(new Error("no core"));
  await profile.openTab();
  expect(profile.version1).toBeDefined();

  profile.upgrade = async (old) => ({ ...old, text: `${old.text}, upgraded` });
  const tab = await profile.openTab();
  expect(texts((await tab.reload()).state)).toContain("old, upgraded");
});

test("whatever three tabs do, each edit that a tab still shows is stored", () => {
  const step = fc.record({
    tab: fc.nat(2),
    kind: fc.constantFrom("edit", "edit", "open", "reopen", "reload"),
    isSaved: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 25 }), async (steps) => {
    const profile = new Profile();
    const tabs = [await profile.openTab(), await profile.openTab(), await profile.openTab()];
    // An edit may be replaced only by one that was made from it, and so begins with it.
    const typed: string[] = [];
    for (const [time, { tab: place, kind, isSaved }] of steps.entries()) {
      const tab = tabs[place] ?? expect.unreachable();
      const { work, recent } = tab.state;
      if (kind === "reload") {
        tabs[place] = await tab.reload();
        continue;
      }
      const actions = {
        edit: edit(`${work.text} ${time};`),
        open: open(`file ${time};`),
        reopen: { type: "reopen", id: recent.at(-1)?.id ?? 0 } as const,
      };
      tab.actUnsaved(actions[kind]);
      typed.push(...(isIrreplaceable(tab.state.work) ? [tab.state.work.text] : []));
      await (isSaved && tab.keeper.save());
    }
    for (const tab of tabs) {
      tab.keeper.leave();
    }
    const kept = texts((await profile.openTab()).state);
    expect(typed.filter((text) => !kept.some((later) => later.startsWith(text)))).toEqual([]);
  });
  return fc.assert(property, { seed: 14, numRuns: 300 });
});
