// Which tensor or column goes to which input.
import { expect, test } from "vitest";
import type { Input } from "../../wasm/api/index.ts";
import { floatBytes, node, onnx, weightedSum } from "../fixtures/onnx.ts";
import { file, npy, npz, rawNpy, safetensors, zip } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const difference = (first: string, second: string, shape: (number | string)[] = ["n"]) =>
  onnx({
    inputs: { [first]: shape, [second]: shape },
    nodes: [node(`margin = Sub ${first} ${second}`)],
  });
const MARGIN = difference("price", "cost");
const [PRICE, COST, WANT] = [
  [10, 20],
  [1, 2],
  [9, 18],
];

const run = (model: Uint8Array, ...inputs: Input[]) => engine.load(model).run({ inputs });
const output = (model: Uint8Array, ...inputs: Input[]) =>
  numbersOf(accepted(run(model, ...inputs)).outputs[0]);

const STRINGS = rawNpy("<U1", [1], Buffer.of(97, 0, 0, 0));
const table = (text: string) => file("t.csv", text);

function sortedPair(first: string, second: string): Input {
  const entry = (start: number) => ({ dtype: "F32", shape: [2], data_offsets: [start, start + 8] });
  const header = { [first]: entry(0), [second]: entry(8) };
  return file("i.safetensors", safetensors(header, floatBytes([...COST, ...PRICE])));
}

test.each<[string, ...Input[]]>([
  ["names in another case", file("i.npz", npz({ Cost: COST, PRICE }))],
  ["an exact name beside another case", file("i.npz", npz({ Cost: PRICE, cost: COST, PRICE }))],
  ["files in another case", file("Cost.npy", npy(COST)), file("Price.npy", npy(PRICE))],
  ["numbered names", sortedPair("in_10", "in_9")],
  ["order beside an output", file("i.npz", npz({ margin: WANT, u: PRICE, v: COST }))],
  ["headings", table("cost,price\n1,10\n2,20")],
  ["headings above units", table("Cost;Price\nEUR;EUR\n1;10\n2;20,0")],
  ["headings among others", table("item,cost,id,price\nnut,1,7,10\nbolt,2,8,20")],
  ["headings beside row names", table(",cost,price\n0,1,10\n1,2,20")],
  ["np.savetxt's header", table("# cost price\n1 10\n2 20")],
  ["a heading in each file", file("a.csv", "cost\n1\n2"), file("b.csv", "price\n10\n20")],
  ["headings in a file named after one", file("price.csv", "cost,price\n1,10\n2,20")],
  [
    "the name under which a file is given",
    { ...table("cost,price\n0,10\n0,20"), name: "price" },
    { ...file("i.npz", npz({ price: WANT, cost: COST })), name: "cost" },
  ],
  [
    "names beside strings",
    file("i.npz", zip({ "s.npy": STRINGS, "cost.npy": npy(COST), "price.npy": npy(PRICE) })),
  ],
  [
    "keys beside text",
    file("i.json", JSON.stringify({ about: { by: "x" }, items: ["nut"], COST, PRICE })),
  ],
  ["keys under a heading", file("i.json", JSON.stringify({ inputs: { COST, PRICE }, note: "" }))],
])("each input gets its own by %s", (_, ...inputs) => {
  expect(output(MARGIN, ...inputs)).toEqual(WANT);
});

test.each<[string, ...Input[]]>([
  ["its name suggests cost", file("i.npz", npz({ unitCost: COST, unit_price: PRICE }))],
  ["its name suggests cost", file("costs.npy", npy(COST)), file("prices.npy", npy(PRICE))],
  ["its name suggests cost", file("i.npz", npz({ cost_2024: COST }))],
  ["does not keep its tensors in order", sortedPair("bought", "sold")],
  ["like the names of several inputs", table("cost (EUR),price (EUR)\n1,10\n2,20")],
  ['"n/a", which is not a number', table("cost,price\n1,10\nn/a,20")],
  ["holds no numbers", file("i.npz", zip({ "cost.npy": STRINGS, "price.npy": npy(PRICE) }))],
  ["holds no numbers", file("i.npz", zip({ "arr_0.npy": STRINGS, "arr_1.npy": npy(COST) }))],
  ["holds no numbers", file("i.npz", zip({ "u.npy": STRINGS, "v.npy": npy(COST) }))],
])("inputs %# are refused with the words %j", (words, ...inputs) => {
  expect(firstError(run(MARGIN, ...inputs))?.message).toContain(words);
});

test("a series that counts from 0 is not matched by name to one that counts from 1", () => {
  const inputs = [file("input_0.npy", npy(PRICE)), file("input_1.npy", npy(COST))];
  expect(output(difference("input.1", "input.3"), ...inputs)).toEqual(WANT);
  expect(firstError(run(difference("input_1", "input_2"), ...inputs))?.fix).toContain(
    "name each tensor or file",
  );
});

test("numbered headings are the columns of one input", () => {
  const text = "b[0],b[1],a_0,a_1\n1,2,10,20";
  expect(output(difference("a", "b", ["n", 2]), table(text))).toEqual(WANT);
});

test("a heading that is an input's name by chance does not split a table", () => {
  expect(output(weightedSum(["n", 3]), table("x,y,z\n1,2,3\n4,5,6\n7,8,9"))).toEqual([
    321, 654, 987,
  ]);
});

const CLASSES = onnx({ inputs: { x: ["n", 2] }, nodes: [node("y = Identity x")] });
const SCORES = [
  [1, 0],
  [0, 1],
];
const compare = (...inputs: Input[]) =>
  engine.load(CLASSES).compare({ inputs, plans: ["float16"] });

test.each<[string, ...Input[]]>([
  ["Label", file("i.npz", npz({ x: SCORES, Label: [0, 0] }))],
  ["a column", table("a,LABEL,b\n1,0,0\n0,0,1")],
  ["JSON", file("i.json", JSON.stringify({ inputs: { x: SCORES }, labels: [0, 0] }))],
  [
    "the file asked for",
    file("i.npz", npz({ x: SCORES, labels: [0, 1] })),
    { ...file("j.npz", npz({ x: SCORES, labels: [0, 0] })), name: "labels" },
  ],
  [
    "a table asked for",
    file("x.npy", npy(SCORES)),
    { ...table("id,label\na,0\nb,0"), name: "labels" },
  ],
])("labels are found in %s", (_, ...inputs) => {
  expect(accepted(compare(...inputs)).plans[0]?.outputs[0]?.accuracy).toBe(0.5);
});

test.each([
  ["element 1 is 0.25", npy([1, 0.25])],
  ["element 0 is NaN", npy([Number.NaN, 1])],
  ["holds no numbers", STRINGS],
])("labels are refused with the words %j, but only where they are used", (words, labels) => {
  const given = file("i.npz", zip({ "x.npy": npy(SCORES), "labels.npy": labels }));
  expect(firstError(compare(given))).toMatchObject({
    file: "i.npz",
    message: expect.stringContaining(words),
  });
  expect(output(CLASSES, given)).toEqual(SCORES.flat());
  const model = engine.load(CLASSES);
  expect(model.prepare({ inputs: [given] }).ok).toBe(true);
  expect(model.extract({ inputs: [given], plan: "float16", nodes: ["y"] }).ok).toBe(true);
});
