import { expect, test } from "vitest";
import { merged, worksOf } from "../../web/state/merging.ts";
import { upgraded } from "../../web/state/storage.ts";
import { update } from "../../web/state/update.ts";
import { initialWorkbench, type Work, type Workbench } from "../../web/state/workbench.ts";

const start = initialWorkbench({ name: "first", text: "1" });
const opened = (state: Workbench, name: string, origin: Work["origin"] = "file") =>
  update(state, { type: "open", file: { name, text: name }, origin });
const texts = (state: Workbench) => worksOf(state).map(({ text }) => text);

test("a tab keeps what another has opened or edited since it began", () => {
  const other = opened(update({ ...start, nextId: 100 }, { type: "edit", text: "2" }), "theirs");
  const stored = merged(opened(start, "mine"), worksOf(start), worksOf(other));
  expect(texts(stored)).toEqual(["mine", "theirs", "2"]);
});

test("a tab that only looks does not undo an edit to the same work", () => {
  const other = update(start, { type: "edit", text: "2" });
  const looking = update(start, { type: "select", selection: { element: 3 } });
  expect(texts(merged(looking, worksOf(start), worksOf(other)))).toEqual(["2"]);
});

test("a copy that the tab has dropped does not come back", () => {
  const before = opened(start, "a");
  const after = opened(before, "a");
  expect(texts(merged(after, worksOf(before), worksOf(before)))).toEqual(["a", "1"]);
});

test("many links do not push the user's own work out", () => {
  const names = Array.from({ length: 20 }, (_, index) => `link ${index}`);
  const state = names.reduce((last, name) => opened(last, name, "link"), opened(start, "own"));
  expect(texts(merged(state, [], []))).toEqual([...names.slice(11).reverse(), "own"]);
});

test("a state with one seed and one limit gives them to each of its works", () => {
  const { seed: _, limit: __, ...work } = start.work;
  const stored = { ...start, nextId: undefined, seed: 4, limit: 0.1, work, recent: [work] };
  const state = upgraded(JSON.parse(JSON.stringify(stored)));
  expect(worksOf(state)).toEqual(Array(2).fill({ ...work, seed: 4, limit: 0.1 }));
  expect(state?.nextId).toBe(0);
});
