import { expect, test } from "vitest";
import {
  type Action,
  type Attachment,
  initialWorkbench,
  update,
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

test("a plan has at most one column", () => {
  const add = (plan: string): Action => ({ type: "addColumn", plan });
  const state = after(add("float64"), add("float128"), add("float128"));
  expect(state.plans).toEqual([...start.plans, "float128"]);
});

test("the state survives JSON", () => {
  const state = after(open("a"), { type: "reseed" }, { type: "view", view: { notation: "words" } });
  expect(JSON.parse(JSON.stringify(state))).toStrictEqual(state);
});
