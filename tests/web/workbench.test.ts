import { expect, test } from "vitest";
import { planText } from "../../wasm/api/plans.ts";
import { columnOf, withNodePlan } from "../../web/state/columns.ts";
import { update } from "../../web/state/update.ts";
import {
  type Action,
  type Attachment,
  initialWorkbench,
  type Selection,
} from "../../web/state/workbench.ts";

const start = initialWorkbench({ name: "example.json", text: "example" });
const after = (...actions: Action[]) => actions.reduce(update, start);
const open = (name: string): Action => ({
  type: "open",
  file: { name, text: name },
  origin: "file",
});
const tensors = (id: number, name: string): Attachment => ({
  id,
  name,
  content: new Blob(),
  role: "tensors",
});

test("edits and inputs outlast any number of opened files", () => {
  const inputs = [tensors(1, "inputs.json")];
  const state = after(
    { type: "edit", text: "mine" },
    { type: "attach", files: inputs },
    open("bad"),
    open("worse"),
    { type: "reopen", id: start.work.id },
  );
  expect(state.work).toMatchObject({ name: "example.json", text: "mine", drops: [inputs] });
  expect(state.recent.map(({ name }) => name)).toEqual(["worse", "bad"]);
});

test("opening a file again keeps its edited version, and no second copy", () => {
  const state = after(open("a"), { type: "edit", text: "mine" }, open("a"), open("a"));
  expect(state.recent.map(({ text }) => text)).toEqual(["mine", "example"]);
});

test("a new model does not inherit the inputs of the last", () => {
  const state = after({ type: "attach", files: [tensors(1, "i")] }, open("a"));
  expect(state.work.drops).toEqual([]);
});

test("a file that is dropped again takes the place of its earlier version", () => {
  const state = after(
    { type: "attach", files: [tensors(1, "x"), tensors(2, "y")] },
    { type: "attach", files: [tensors(3, "x")] },
  );
  expect(state.work.drops).toMatchObject([[{ id: 2 }], [{ id: 3 }]]);
});

test("a new file keeps the columns, but not the nodes that were set apart", () => {
  const half = columnOf("float16");
  const columns = [half, withNodePlan(half, "3", "keep"), columnOf("float128")];
  const state = after({ type: "setColumns", columns, selected: 2 }, open("a"));
  expect(state.work.columns?.map(planText)).toEqual(["float16", "float128"]);
});

test.each([
  ["a formula", "descent.ulp", "example"],
  ["a link", "theirs.onnx", "link"],
  ["an extract", "cut.extract.json", "extract"],
] as const)("a model does not take the columns or the limit of %s", (_, name, origin) => {
  const state = after(
    { type: "open", file: { name, text: name }, origin },
    { type: "setColumns", columns: [columnOf("bfloat16,round=stochastic")], selected: null },
    { type: "setLimit", limit: 0.5 },
    open("mine.onnx"),
  );
  expect(state.work).toMatchObject({ name: "mine.onnx", columns: null, limit: null });
});

test("another tensor starts at its first element, and another column does not", () => {
  const select = (selection: Partial<Selection>): Action => ({ type: "select", selection });
  expect(after(select({ element: 5 }), select({ column: 2 })).selection.element).toBe(5);
  expect(after(select({ element: 5 }), select({ node: 2 })).selection.element).toBe(0);
});

test("the state survives JSON", () => {
  const state = after(open("a"), { type: "reseed" }, { type: "view", view: { notation: "words" } });
  expect(JSON.parse(JSON.stringify(state))).toStrictEqual(state);
});

test("a file that is opened again keeps its id, so that Back still finds it", () => {
  const first = after(open("a"));
  expect([open("b"), open("a")].reduce(update, first).work.id).toBe(first.work.id);
});

test("deleting the open work opens the one before it", () => {
  const state = after(open("a"), open("b"), open("c"));
  const ids = [state.work.id, state.recent[0]?.id ?? 0];
  const { work, recent } = update(state, { type: "delete", ids });
  expect([work, ...recent].map(({ text }) => text)).toEqual(["a", "example"]);
});

test("a plan that a column has already leaves that column its title", () => {
  const titled = { ...columnOf("float16"), title: "Mine" };
  const state = after({ type: "setColumns", columns: [titled, columnOf("float16")], selected: 1 });
  expect(state.work.columns).toEqual([titled]);
});

test("a file says whose columns and limit it has, and can have the defaults back", () => {
  const inherited = after(
    { type: "setColumns", columns: [columnOf("float32")], selected: 1 },
    { type: "setLimit", limit: 0.5 },
    open("a"),
  );
  expect(inherited.work.inheritsFrom).toBe("example.json");
  const settled = (isKept: boolean) => update(inherited, { type: "settleInherited", isKept }).work;
  expect(settled(false)).toMatchObject({ columns: null, limit: null, inheritsFrom: undefined });
  expect(settled(true)).toMatchObject({ limit: 0.5, inheritsFrom: undefined });
});
