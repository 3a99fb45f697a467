// Which observed tensor or column goes to which output.
import { expect, test } from "vitest";
import type { SourceFile } from "../../wasm/api/index.ts";
import { floatBytes } from "../fixtures/onnx.ts";
import { file, npy, npz, rawNpy, safetensors, zip } from "../fixtures/tensors.ts";
import { accepted, engine, firstError } from "./results.ts";

const PRICE = [10, 20];
const COST = [1, 2];
const STRINGS = rawNpy("<U1", [1], Buffer.of(97, 0, 0, 0));
const model = engine.load("output(price=[10, 20], cost=[1, 2])");
const compare = (observed: readonly SourceFile[]) => model.compare({ plans: ["fp32"], observed });

/** The cost comes first. */
function unordered(first: string, second: string): SourceFile {
  const entry = (start: number) => ({ dtype: "F32", shape: [2], data_offsets: [start, start + 8] });
  const header = { [first]: entry(0), [second]: entry(8) };
  return file("o.safetensors", safetensors(header, floatBytes([...COST, ...PRICE])));
}

test.each<[string, ...SourceFile[]]>([
  ["names in another case", file("o.npz", npz({ COST, Price: PRICE, other: [7] }))],
  ["headings", file("o.csv", "id,Cost,price\n7,1,10\n8,2,20")],
  ["the names of files", file("cost.npy", npy(COST)), file("price.npy", npy(PRICE))],
  ["one name", { ...file("a.npy", npy(COST)), name: "cost" }, file("b.npy", npy(PRICE))],
  ["order", file("o.npz", zip({ "a.npy": npy(PRICE), "ids.npy": STRINGS, "b.npy": npy(COST) }))],
  ["numbers", unordered("out_1", "out_0")],
  ["names, in a file that has no order", unordered("cost", "price")],
])("outputs are found by %s, also once stripped", (_, ...observed) => {
  expect(accepted(compare(observed)).observed?.relativeError).toBe(0);
  const stripped = accepted(model.stripTensors({ inputs: [], weights: [], observed }));
  const again = stripped.observed.map((kept, place) => ({ ...observed[place], ...kept }));
  expect(accepted(compare(again)).observed?.relativeError).toBe(0);
});

test.each<[string, ...SourceFile[]]>([
  ["does not keep its tensors in order", unordered("a", "b")],
  ["its name suggests cost", file("o.npz", npz({ my_cost: COST, my_price: PRICE }))],
  ["but 1 was observed", file("o.npz", npz({ cost: COST, mask: [1, 1] }))],
  ["like the names of several outputs", file("o.csv", "my cost,my price\n1,10\n2,20")],
  ["is given twice", file("o.npz", npz({ COST, PRICE })), file("cost.npy", npy(COST))],
])("outputs are refused with the words %j", (words, ...observed) => {
  expect(firstError(compare(observed))).toMatchObject({
    code: "observed-mismatch",
    message: expect.stringContaining(words),
  });
});

test("what cannot be read is refused if it has an output's name", () => {
  const observed = file("o.npz", zip({ "price.npy": STRINGS, "cost.npy": npy(COST) }));
  expect(firstError(compare([observed]))).toMatchObject({ file: "o.npz" });
});
