import { expect, test } from "vitest";
import { type Action, initialWorkbench, update } from "../../web/state/workbench.ts";

const start = initialWorkbench({ name: "example.json", text: "example" });
const after = (...actions: Action[]) => actions.reduce(update, start);
const open = (name: string): Action => ({
  type: "open",
  file: { name, text: name },
  origin: "file",
});

test("edits and inputs outlast any number of opened files", () => {
  const inputs = { name: "inputs.json", text: "inputs" };
  const state = after(
    { type: "edit", text: "mine" },
    { type: "setInputs", inputs },
    open("bad"),
    open("worse"),
    { type: "reopen", id: start.work.id },
  );
  expect(state.work).toMatchObject({ name: "example.json", text: "mine", inputs });
  expect(state.recent.map(({ name }) => name)).toEqual(["worse", "bad"]);
});

test("opening a file again keeps its edited version, and no second copy", () => {
  const state = after(open("a"), { type: "edit", text: "mine" }, open("a"), open("a"));
  expect(state.recent.map(({ text }) => text)).toEqual(["mine", "example"]);
});

test("a new model does not inherit the inputs of the last", () => {
  const state = after({ type: "setInputs", inputs: { name: "i", text: "i" } }, open("a"));
  expect(state.work.inputs).toBeNull();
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
