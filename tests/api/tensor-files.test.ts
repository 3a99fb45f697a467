import fc from "fast-check";
import { expect, test } from "vitest";
import { ArgumentError } from "../../wasm/api/index.ts";
import { floatBytes, node, onnx, TYPES } from "../fixtures/onnx.ts";
import { file, npy, npz, rawNpy, safetensors, zip } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, nested } from "./results.ts";

const read = (source: string | Uint8Array) => accepted(engine.readTensors(source)).tensors;
const hex = (digits: string) => Buffer.from(digits, "hex");

test.each([
  ["<f2", "003c00c0", [1, -2]],
  [">f4", "3f800000c0000000", [1, -2]],
  [">i2", "0100ffff", [256, -1]],
  ["|u1", "ff00", [255, 0]],
  ["|b1", "0100", [1, 0]],
  ["<V2", "c03f00c0", [1.5, -2]],
  ["<f1", "3ec0", [1.5, -2]],
  ["<f16", "00000000000000c0ff3f123456789abc000000000000008000c0000000000000", [1.5, -2]],
])("an .npy of %s", (descr, data, want) => {
  expect(nested(read(rawNpy(descr, [2], hex(data)))[0])).toEqual(want);
});

// biome-ignore format: it is a matrix
const ROWS = [[1.5, -2, 3], [4, 5, 1000]];

test("Fortran order runs down the columns", () => {
  const bytes = rawNpy("<f4", [2, 3], floatBytes([1.5, 4, -2, 5, 3, 1000]), "True");
  expect(nested(read(bytes)[0])).toEqual(ROWS);
});

test("an .npz keeps its names and their order", () => {
  const tensors = read(npz({ z: ROWS, a: 7 }));
  expect(tensors.map((tensor) => [tensor.name, nested(tensor)])).toEqual([
    ["z", ROWS],
    ["a", 7],
  ]);
});

test("a .safetensors file may hold bfloat16 and metadata", () => {
  const x = { dtype: "BF16", shape: [1], data_offsets: [2, 4] };
  const tensors = read(safetensors({ __metadata__: { format: "pt" }, x }, hex("000000c0")));
  expect(tensors).toMatchObject([{ name: "x", dtype: "bfloat16" }]);
  expect(nested(tensors[0])).toEqual([-2]);
});

// The bytes and their values are PyTorch's.
test.each([
  ["F8_E4M3FNUZ", "44c8", [1.5, -2]],
  ["F8_E5M2FNUZ", "42c4", [1.5, -2]],
  ["F8_E8M0", "0080ff", [2 ** -127, 2, Number.NaN]],
  ["F4", "c3", [1.5, -2]],
])("a .safetensors file of %s", (dtype, data, want) => {
  const x = { dtype, shape: [want.length], data_offsets: [0, data.length / 2] };
  const [tensor = expect.unreachable()] = read(safetensors({ x }, hex(data)));
  expect(engine.decimals(tensor, { exact: true }).map(Number)).toEqual(want);
});

test.each([
  ["commas", "1.5,-2,3\n4,5,1000\n"],
  ["a byte-order mark and CRLF", "\ufeff1.5,-2,3\r\n4,5,1000\r\n"],
  ["CR alone", "1.5,-2,3\r4,5,1000"],
  ["tabs", "1.5\t-2\t3\n4\t5\t1000"],
  ["np.savetxt's spaces", "# a b c\n1.5e+00 -2.0e+00 3\n4   5 1.0E3\n"],
  ["semicolons and decimal commas", "1,5;-2;3\n4;5;1.000,0"],
  ["a stated delimiter", "sep=|\n1.5|-2|3\n4|5|1000"],
  ["quotes and thousands", '"1.5","-2", 3\n4,5,"1,000.0"'],
  ["a title, a header and blank lines", "Run,7\n\na,b,c\n1.5,-2,3\n,,\n4,5,1000\n\n"],
  ["units in brackets", "[mm],[kg],[s]\n1.5,-2,3\n4,5,1000"],
  ["empty columns around", ",a,b,c,\n,1.5,-2,3,\n,4,5,1000,"],
  ["pandas' row and column numbers", ",0,1,2\n0,1.5,-2,3\n1,4,5,1000"],
  ["pandas' column numbers", "0,1,2\n1.5,-2,3\n4,5,1000"],
  ["row names that pandas saved twice", "Unnamed: 0,a,b,c\n0,1.5,-2,3\n1,4,5,1000"],
  ["R's row names", '"a" "b" "c"\n"1" 1.5 -2 3\n"2" 4 5 1000'],
  ["a first column with no unit", "a,b,c\n,kg,-\n1.5,-2,3\n4,5,1000"],
  ["JSON's brackets", '\ufeff\r\n[[1.5, -2, 3], [4, 5, "1e3"]]'],
])("numbers are read with %s", (_, text) => {
  expect(read(text).map(nested)).toEqual([ROWS]);
});

test.each([
  ["1;2\n1,234;5", 2, '"1,234" may be 1.234 or 1234'],
  ["1.250;2\n3;4", 1, '"1.250" may be 1250 or 1.250'],
  ["price\n1,5\n2,25", 2, '"1,5" may be 1 number or 2'],
  ["price\n1,234.5\n2,000.5", 2, "may be 1 number or 2"],
  ["price\n1 234\n2 000", 2, "may be 1 number or 2"],
  ["a,b\n1,5,2,25", 2, "may be 2 numbers or 4"],
  ["1,5\n2,05", 1, "may be 1 number or 2"],
  ["a,b\n1,2\n3,4\n5", 4, "this row has 1 cell"],
  ["0\n0.5\n0.25", 1, "may only number the columns"],
  ["a,b,c\nNA,NA,NA\n4,5,6", 2, '"NA", which is not a number'],
  ["#N/A,#DIV/0!\n4,5", 1, "not a number"],
  ["a,b,c\nnull,5,\n4,5,6", 2, "not a number"],
  ["a,b\n5%,7%\n4,5", 2, "not a number"],
  ["price\nabout 1.5\n2", 2, "not a number"],
  ["price\n１５\n2", 2, "not a number"],
  ['price\n""\n2', 2, "is empty"],
  ["1O\n2\n3", 1, "not a number"],
  [",a,b\nfirst,,\nsecond,4,5", 2, "column 2 of this row is empty"],
  ["a,b,c\n1,2,\n4,5,", 2, "column 3 of this row is empty"],
  ['a\n1.5\n""\n2.5', 3, "column 1 of this row is empty"],
  ["// rows\r[[1, 2],\r[3, 4]]", 1, "not valid JSON"],
  ["1.5;2\n2,5;1", 2, "another decimal mark"],
  ["1,2O,3\n4,5,6", 1, 'column 2 of this row is "2O", which is not a number'],
  ["1,2,3\n\n4,,6", 3, "column 2 of this row is empty"],
  ["1,2,3\n4,5", 2, "this row has 2 cells"],
  ["1\n#N/A\n3", 2, "not a number"],
  ["1,2\n3,4\nend", 3, "this row has 1 cell"],
  ["// rows\n[[1, 2],\n[3, 4]]", 1, "not valid JSON"],
  ["[[1, 2],\n[3]]", 2, "this array has 1 item"],
  ['{"x":\n[null]}', 2, "a number"],
])("the text %j is refused at line %d", (text, line, words) => {
  expect(firstError(engine.readTensors(text))).toMatchObject({
    line,
    message: expect.stringContaining(words),
  });
});

test.each([
  ["price\n1,5\n2", [[1.5], [2]]],
  ["0\n0.5\n1", [[0], [0.5], [1]]],
  ["Title,\n1,5", [[1, 5]]],
  ['Run 1.5\n""\nprice\n2', [[2]]],
  ["Na,K\n1,5", [[1, 5]]],
])("the text %j has only one reading", (text, want) => {
  expect(read(text).map(nested)).toEqual([want]);
});

const echo = (type: number, bytes: Uint8Array) =>
  engine
    .load(onnx({ inputs: { x: { type, shape: [1] } }, nodes: [node("y = Identity x")] }))
    .run({ inputs: [file("x.npy", bytes)] });
const [BFLOAT16, E4M3, E5M2, INT4] = [16, 17, 19, 22];

// The bytes are those of ml_dtypes.
test.each([
  ["<V2", "c03f", TYPES.half, 1.5],
  ["<f1", "3e", E4M3, 1.5],
  ["<V1", "3c", E4M3, 1.5],
  ["<V1", "0e", INT4, -2],
  ["<u2", "0700", BFLOAT16, 7],
])("an .npy of %s with the bytes %s keeps its value in type %d", (descr, data, type, want) => {
  expect(nested(accepted(echo(type, rawNpy(descr, [1], hex(data)))).outputs[0])).toEqual([want]);
});

test.each([
  ["<V1", "3c", E5M2, "cannot be float8_e5m2"],
  ["<V1", "3c", INT4, "cannot be int4"],
  ["<u2", "c03f", BFLOAT16, "may be numbers, or the bits of bfloat16"],
])("an .npy of %s with the bytes %s is not taken for type %d", (descr, data, type, words) => {
  expect(firstError(echo(type, rawNpy(descr, [1], hex(data))))?.message).toContain(words);
});

const damaged = npz({ x: [1, 2, 3] });
damaged.writeUInt8(damaged.readUInt8(60) ^ 1, 60);
const shared = { dtype: "U8", shape: [1], data_offsets: [0, 1] };

test.each([
  ["pickled Python objects", rawNpy("|O", [1], hex("8004"))],
  ["complex numbers", rawNpy("<c8", [0], hex(""))],
  ["takes 8 bytes, but the file holds 7", npy([1, 2]).subarray(0, -1)],
  ["2^53", rawNpy("<f4", [2 ** 32, 2 ** 32], hex(""))],
  ["ends before it is complete", npz({ x: 1 }).subarray(0, -30)],
  ["checksum is wrong", damaged],
  ["more than 1 GiB", zip({ "x.npy": npy(1) }, 2 ** 31)],
  ["overlap", safetensors({ a: shared, b: shared }, hex("00"))],
  ["a workbook", zip({ "xl/workbook.xml": hex("") })],
  ["UTF-16", Buffer.from("\ufeff1,2", "utf16le")],
])("a file is refused with the words %j", (words, bytes) => {
  expect(firstError(engine.readTensors(bytes))?.message).toContain(words);
});

test.each([
  ["npz", "float32"],
  ["safetensors", "bfloat16"],
  ["json", "bfloat16"],
] as const)("bfloat16 is written to %s as %s, and no name is lost", (format, dtype) => {
  const tensor = { ...engine.tensor("bfloat16", [1, 2], [0x3f80, 0xff80]), name: "y" };
  const tensors = read(engine.writeTensors([tensor, tensor], format));
  expect(tensors).toMatchObject([{ name: "y", dtype }, { name: "y_1" }]);
  expect(nested(tensors[0])).toEqual([[1, -Infinity]]);
});

test("a type that no NumPy type holds is not rounded to one", () => {
  const tensor = engine.tensor("float128", [], [1]);
  expect(() => engine.writeTensors([tensor], "npz")).toThrow(ArgumentError);
});

test("any text is read as a table or refused, and never breaks the reader", () => {
  const pieces = [...'0011,,;. \t\n\n\n\r"#-a', "NA", "label", "# ", "sep=", '""', "0,1,2\n"];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: "max" });
  fc.assert(
    fc.property(texts, (parts) => {
      const outcome = engine.readTensors(parts.join(""));
      expect(outcome.ok ? outcome.tensors : outcome.diagnostics).not.toHaveLength(0);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
