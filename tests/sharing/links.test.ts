import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { columnOf } from "../../web/state/columns.ts";
import { isFetchable, isLocal, routeInText, routeOf } from "../../workspace/sharing/addresses.ts";
import { readLink, writeLink } from "../../workspace/sharing/links.ts";
import { type Snapshot, structureOf } from "../../workspace/sharing/snapshot.ts";
import { readWorkspace, writeWorkspace } from "../../workspace/sharing/workspaces.ts";
import {
  BASE,
  comparable,
  examples,
  handMadeLink,
  linkAround,
  noise,
  openLink,
  unpackedByHand,
} from "./support.ts";

const FORMULA = "x = ones(4096)\ns = sum(x)\n";
const sum: Snapshot = {
  model: { name: "sum.ulp", content: new Blob([FORMULA]) },
  columns: ["float32", "float16", "bfloat16,compute=float32"].map(columnOf),
};
const SUM_DOCUMENT = {
  model: { name: "sum.ulp", content: 26 },
  columns: ["float32", "float16", "bfloat16,compute=float32"],
};
const link = await writeLink(sum, BASE, examples);
const withModel = (name: string, content: BlobPart) => ({
  ...sum,
  model: { name, content: new Blob([content]) },
});

test("a link holds a line of JSON and then the files, gzipped, in a few hundred characters", () => {
  expect(unpackedByHand(link)).toBe(`${JSON.stringify(SUM_DOCUMENT)}\n${FORMULA}`);
  expect(link).toMatch(/^https:\/\/example.org\/course\/ulpscope\/#v1\.\d+\.[\w-]{100,300}$/);
});

test("a link that another program wrote from the manual opens", async () => {
  const opened = await openLink(handMadeLink(SUM_DOCUMENT, FORMULA));
  expect(await comparable(opened)).toEqual(await comparable(sum));
});

test("an example goes by its name until it is edited", async () => {
  const text = (await examples("digits.json")) ?? "";
  const named = await writeLink(withModel("digits.json", text), BASE, examples);
  expect(unpackedByHand(named)).toContain('{"name":"digits.json","content":"example"}');
  const edited = await writeLink(withModel("digits.json", `${text} `), BASE, examples);
  expect(unpackedByHand(edited)).toContain(`${text} `);
});

const wrapped = (text: string, between: string) => text.replace(/.{7}/g, `$&${between}`);

test.each<[string, string]>([
  ["a full stop", `${link}.`],
  ["brackets", `(${link}),`],
  ["angle brackets", `<${link}>`],
  ["a sentence", `Here is the sum: ${link} - see how float16 stalls`],
  ["Markdown", `[the sum](${link.replace(/[_-]/g, "\\$&")})`],
  ["line breaks", wrapped(link, "\r\n")],
  ["a quoted reply", `> ${wrapped(link, "\n> ")}`],
  ["quoted-printable mail", wrapped(link, "=\n")],
  ["unseen breaks", wrapped(link, "\u200b")],
  ["percent-encoding", encodeURIComponent(link).replaceAll(".", "%2E")],
  [
    "a link scanner",
    `https://scan.example/?url=${encodeURIComponent(encodeURIComponent(link))}&n=1`,
  ],
  ["its fragment alone", new URL(link).hash],
])("a link survives %s", async (_, text) => {
  expect(await comparable(await openLink(text))).toEqual(await comparable(sum));
});

test("line breaks survive the address bar, which encodes them", async () => {
  const route = routeOf(`#${wrapped(new URL(link).hash.slice(1), "%0D%0A%3E%20")}`);
  expect(route).toEqual(routeOf(new URL(link).hash));
});

test.each(["#lesson/stalled-sum", "#lesson/stalled-sum).", "#Lesson%2Fstalled-sum/"])(
  "%s is a lesson's address",
  (fragment) => {
    const route = { to: "lesson", name: "stalled-sum" };
    expect([routeOf(fragment), routeInText(BASE + fragment)]).toEqual([route, route]);
  },
);

test.each([
  `# From ${link}\n${FORMULA}`,
  `x = ones(3)  # ${link}`,
  `// ${link}\nmodule {}`,
  `{"source": "${link}"}`,
  `#lessons learnt\n${FORMULA}`,
  `#v1.2 of the sum\n${FORMULA}`,
])("a model that mentions a link is no link (%#)", (text) => {
  expect(routeInText(text)).toBeNull();
});

test("a link that is cut off anywhere says so", async () => {
  const text = new URL(link).hash.slice(1);
  for (let length = 1; length < text.length; length += 1) {
    await expect(readLink(text.slice(0, length), examples)).rejects.toMatchObject({
      kind: "cut-off",
    });
  }
});

test.each<[string, string, RegExp]>([
  ["version", link.replace("#v1.", "#v2."), /version 2/],
  ["field", handMadeLink({ ...SUM_DOCUMENT, reference: "float128" }, FORMULA), /"reference"/],
  ["choice", handMadeLink({ ...SUM_DOCUMENT, view: { tab: "film" } }, FORMULA), /"view.tab"/],
  [
    "example",
    handMadeLink({ columns: [], model: { name: "x.json", content: "example" } }),
    /x.json/,
  ],
])("an unknown %s is taken to be from a newer version", async (_, text, need) => {
  await expect(openLink(text)).rejects.toMatchObject({
    kind: "newer",
    message: expect.stringMatching(need),
  });
});

const remote = (url: string) => ({ name: "m", content: { url, size: 1, sha256: "0".repeat(64) } });

test.each<[string, string]>([
  ["a file that is too short", handMadeLink(SUM_DOCUMENT, "x")],
  ["bytes that are no file's", handMadeLink(SUM_DOCUMENT, `${FORMULA} `)],
  ["no document", linkAround(gzipSync("sum"))],
  ["a negative seed", handMadeLink({ ...SUM_DOCUMENT, seed: -1 }, FORMULA)],
  ["too many columns", handMadeLink({ ...SUM_DOCUMENT, columns: Array(65).fill("fp8") }, FORMULA)],
  ["a script as its address", handMadeLink({ columns: [], model: remote("javascript:alert(1)") })],
])("a link with %s is damaged", async (_, text) => {
  await expect(openLink(text)).rejects.toMatchObject({ kind: "damaged" });
});

test("a link that unpacks past the limit is refused, also if it lies about its size", async () => {
  const packed = gzipSync(Buffer.alloc(16 * 2 ** 20 + 1));
  await expect(openLink(linkAround(packed))).rejects.toThrow("unpacks past the limit of 16 MiB");
  packed.writeUInt32LE(100, packed.length - 4);
  await expect(openLink(linkAround(packed))).rejects.toMatchObject({ kind: "damaged" });
});

test("a workspace file that says it unpacks past the limit is refused unread", async () => {
  const file = Buffer.from(await (await writeWorkspace(sum)).arrayBuffer());
  file.writeUInt32LE(2 ** 30 + 1, file.length - 4);
  await expect(readWorkspace(new Blob([file]), examples)).rejects.toThrow(
    "past the limit of 1 GiB",
  );
});

test("a workspace file from a newer version says so", async () => {
  const file = new Blob(["ulpscope.workspace.v2 and whatever follows"]);
  await expect(readWorkspace(file, examples)).rejects.toMatchObject({ kind: "newer" });
});

test.each([
  ["too long", noise(600_000)],
  ["too large once unpacked", Buffer.alloc(16 * 2 ** 20)],
])("what would make a link %s goes in a workspace file", async (_, bytes) => {
  const large = withModel("large.onnx", bytes);
  await expect(writeLink(large, BASE, examples)).rejects.toThrow("too large for a link");
  const { model } = await readWorkspace(await writeWorkspace(large), examples);
  expect(bytes.equals(Buffer.from(await (model.content as Blob).arrayBuffer()))).toBe(true);
});

test("the structure leaves out whatever names a file or a node", async () => {
  const secret: Snapshot = {
    ...withModel("secret.onnx", "secret weights"),
    files: [{ name: "secret.npz", role: "tensors", content: new Blob(["secret"]) }],
    columns: [{ plan: "float16", nodes: [{ scope: "secret", plan: "fp8" }], keep: ["secret"] }],
    generate: ["secret=ones"],
    scale: { input: "secret", exponent: 1 },
    selection: { node: "secret" },
  };
  const text = unpackedByHand(await writeLink(structureOf(secret, "tokens"), BASE, examples));
  expect(text).toBe(
    '{"model":{"name":"structure.json","content":6},"columns":["float16"]}\ntokens',
  );
});

test("addresses are told apart by who can reach them", () => {
  const local = ["localhost:80", "a.localhost", "127.0.0.2", "[::1]:7540"];
  expect(
    [...local, "localhost.example", "example.org"].filter((host) => isLocal(`http://${host}`)),
  ).toEqual(local);
  const fetchable = ["https://example.org/m.onnx", "http://localhost:8000/m.onnx"];
  const others = ["http://example.org/m", "https://me:pw@example.org/m", "file:///m", "m.onnx"];
  expect([...fetchable, ...others].filter(isFetchable)).toEqual(fetchable);
});
