import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { inRoot } from "../../tools/support/paths.js";
import { ROW_SUMS, ROW_SUMS_WITHOUT_ARGUMENTS } from "../fixtures/artifacts.ts";
import { handMadeLink, linkAround, noise } from "../sharing/support.ts";
import { Playground } from "./playground.ts";
import {
  linkField,
  paste,
  SUM_WORDS,
  share,
  sumsFragment,
  test,
  waitUntilStored,
} from "./sharing.ts";

/** The row sums, with a label that no link has room for, and a note that nothing reads. */
const LARGE = ROW_SUMS.replace(
  '"kind"',
  `"debug_target": "${noise(30_000).toString("base64")}", "source": "/home/SECRET", "kind"`,
);
const fileName = ({ page }: Playground) => page.locator(".file-name");

test("a link gives the same words and selection in a clean profile", async ({ visit, baseURL }) => {
  const sender = await visit(String(baseURL));
  await expect(sender.status).toContainText("Verified");
  await sender.drop({ "sums.json": ROW_SUMS_WITHOUT_ARGUMENTS });
  await expect(sender.results).toContainText("These inputs are random");
  await sender.addColumn("e5m6,round=stochastic");
  await sender.show("Bits");
  await sender.box("input 0").click();
  await expect(sender.row("[1, 2]")).toHaveText(Array(6).fill(/^0x/));
  await sender.row("[1, 2]").nth(2).click();
  const words = await sender.row("[1, 2]").allTextContents();

  await sender.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await sender.button("Share").press("Enter");
  const dialog = sender.page.getByRole("dialog", { name: "Share" });
  await expect(dialog).toContainText("Only this machine can open");
  await expect(dialog).toContainText("This model, with its names and the weights and values");
  await sender.button("Copy link").click();
  await expect(dialog).toContainText("Copied");
  const link = await sender.page.evaluate(() => navigator.clipboard.readText());
  await dialog.getByLabel("Link to a published copy").fill("https://example.org/ulpscope/");
  await expect(linkField(sender)).toHaveValue(`https://example.org/ulpscope/${new URL(link).hash}`);
  expect(
    (await new AxeBuilder({ page: sender.page }).include(".sheet").analyze()).violations,
  ).toEqual([]);
  await sender.page.keyboard.press("Escape");
  await expect(sender.button("Share")).toBeFocused();

  const reader = await visit(`${link}).`);
  await expect(reader.row("[1, 2]")).toHaveText(words);
  await expect(reader.inspector).toContainText(/\[1, 2\].*bfloat16/);
  expect(await share(reader)).toBe(link);
});

test("the command line prints the page's link, and the page opens its files", async ({
  visit,
  baseURL,
}) => {
  const playground = await visit(String(baseURL));
  const call = [
    "dist/cli/main.js",
    "link",
    "examples/attention-overflow.json",
    "--base",
    String(baseURL),
  ];
  const printed = spawnSync(process.execPath, call, { cwd: inRoot("."), encoding: "utf8" });
  expect(printed.stdout.trim()).toBe(await share(playground));

  const workspace = fs.readFileSync(inRoot("tests/fixtures/shared/weighted-sum.ulpscope"));
  await playground.drop({ "renamed.bin": [...workspace] });
  await expect(fileName(playground)).toHaveText("weighted-sum.onnx");
  await playground.show("Bits");
  // 321 from the inputs and the external weights: in float64, float16 and bfloat16.
  await expect(playground.row("[0]")).toHaveText(["0x4074100000000000", "0x5d04", "0x43a0"]);
});

test("a model too large for a link goes in three other ways", async ({ visit, host, baseURL }) => {
  const sender = await visit(String(baseURL));
  await expect(sender.status).toContainText("Verified");
  await sender.drop({ "large.json": LARGE });
  await sender.show("Bits");
  const words = ["0x4070200000000000", "0x43810000", "0x4381", "0x5c08", "0x4381"];
  await expect(sender.row("[0]")).toHaveText(words);
  await sender.button("Share").click();
  await expect(sender.page.getByRole("alert")).toContainText("too large for a link");

  await sender.button("Workspace").click();
  const saving = sender.page.waitForEvent("download");
  await sender.button("Save workspace file").click();
  const saved = await saving;
  expect(saved.suggestedFilename()).toBe("large.ulpscope");
  const packed = fs.readFileSync(await saved.path());
  expect(gunzipSync(packed.subarray(packed.indexOf("\n") + 1)).includes("SECRET")).toBe(false);

  await sender.show("Structure only");
  const structureLink = await linkField(sender).inputValue();

  await sender.show("Your host");
  await sender.page.getByRole("textbox", { name: "large.json" }).fill(`${host.origin}/large.json`);
  await sender.button("Check and make the link").click();
  await expect(sender.page.getByRole("alert")).toContainText("could not be fetched");
  host.files.set("/large.json", LARGE);
  await sender.button("Check and make the link").click();
  const remoteLink = await linkField(sender).inputValue();
  await expect(sender.page.getByRole("dialog")).toContainText("all of it while your host serves");
  await expect(sender.page.getByRole("dialog")).not.toContainText("it is all in the link");

  await test.step("the workspace file gives the same words in a clean profile", async () => {
    const reader = await visit(String(baseURL));
    await expect(reader.status).toContainText("Verified");
    await reader.drop({ "large.ulpscope": [...fs.readFileSync(await saved.path())] });
    await expect(reader.row("[0]")).toHaveText(words);

    await paste(reader, structureLink);
    await expect(fileName(reader)).toHaveText("structure.json");
    await expect(reader.results).toContainText("These inputs are random");
  });

  await test.step("the link to the host asks first, and checks the hash", async () => {
    host.requests.length = 0;
    host.files.set("/large.json", LARGE.replace("0x43800000", "0x43900000"));
    const reader = await visit(remoteLink);
    await expect(reader.page.getByRole("dialog")).toContainText(`${host.origin}/large.json`);
    expect(
      (await new AxeBuilder({ page: reader.page }).include(".sheet").analyze()).violations,
    ).toEqual([]);
    expect(host.requests).toEqual([]);
    await reader.page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
    await expect(reader.status).toContainText("11 nodes");
    await reader.page.reload();
    await expect(reader.page.getByRole("dialog")).toBeVisible();
    expect(host.requests).toEqual([]);
    await reader.button("Fetch and open").click();
    await expect(reader.page.getByRole("alert")).toContainText("its hash differs");
    await expect(fileName(reader)).toHaveText("attention-overflow.json");

    host.files.set("/large.json", LARGE);
    await reader.button("Fetch and open").click();
    await expect(reader.row("[0]")).toHaveText(words);
    await expect(reader.page).toHaveURL(remoteLink);
  });
});

test("a bad link says what is wrong, and leaves the open work alone", async ({
  visit,
  baseURL,
}) => {
  const fragment = sumsFragment();
  const playground = await visit(baseURL + fragment);
  await expect(playground.row("[0]")).toHaveText(SUM_WORDS);
  const fragmentOf = (link: string) => new URL(link).hash;
  const model = { name: "one.ulp", content: 1 };
  const badLinks: [string, string][] = [
    [fragment.slice(0, -20), "This link is cut off"],
    [fragment.slice(0, 60) + fragment.slice(60).replace(/[a-y]/, "z"), "This link is damaged"],
    [fragment.replace("v1", "v2"), "from a newer version"],
    [fragmentOf(linkAround(gzipSync(Buffer.alloc(2 ** 25)))), "unpacks past the limit of 16 MiB"],
    [fragmentOf(handMadeLink({ model, columns: ["posit16"] }, "1")), "a plan that is not known"],
    ["#lesson/nothing", 'No lesson is called "nothing"'],
  ];
  for (const [bad, message] of badLinks) {
    await playground.page.goto(baseURL + bad);
    await expect(playground.page.getByRole("alert")).toContainText(message);
    await expect(playground.page).toHaveURL(baseURL + bad);
    await expect(playground.row("[0]")).toHaveText(SUM_WORDS);
  }
  await playground.drop({ "cut.ulpscope": "ulpscope.workspace.v1 500\nabc" });
  await expect(playground.page.getByRole("alert")).toContainText("workspace file is cut off");
  await expect(playground.row("[0]")).toHaveText(SUM_WORDS);
});

test("Back, Forward and a reload return to each work as it was left", async ({
  visit,
  baseURL,
}) => {
  const link = baseURL + sumsFragment();
  const playground = await visit(link);
  const { page } = playground;
  await expect(playground.row("[0]")).toHaveText(SUM_WORDS);
  await waitUntilStored(playground);
  await page.reload();
  await expect(playground.row("[0]")).toHaveText(SUM_WORDS);
  await expect(page).toHaveURL(link);

  // The link no longer describes the work, and so leaves the address.
  await playground.choose("float16", "Remove");
  await expect(page).toHaveURL(String(baseURL));
  await waitUntilStored(playground);
  await page.reload();
  await expect(playground.row("[0]")).toHaveText(SUM_WORDS.slice(0, 2));

  await playground.choose("Examples", "RMSNorm with an outlier");
  await expect(fileName(playground)).toHaveText("rmsnorm-outlier.json");
  await playground.button("Lessons").click();
  await expect(page).toHaveURL(/#lessons$/);
  await page.goto(`${baseURL}#lesson/sum-of-ones`);
  await expect(page).toHaveTitle(/Counting to 4096/);
  expect(await share(playground)).toBe(`${baseURL}#lesson/sum-of-ones`);

  await page.goBack();
  await expect(page).toHaveTitle(/^Lessons/);
  await page.goBack();
  await expect(page).toHaveTitle(/^rmsnorm/);
  await page.goBack();
  await expect(playground.page.locator("[data-title]")).toHaveCount(2);
  await page.goForward();
  await expect(page).toHaveTitle(/^rmsnorm/);

  // The same link again opens as it was sent, and the edited work stays.
  await paste(playground, `> ${link.replace(/.{70}/g, "$&\n> ")}`);
  await expect(playground.row("[0]")).toHaveText(SUM_WORDS);
  await playground.choose("Recent", "sums.json");
  await expect(playground.page.locator("[data-title]")).toHaveCount(2);
});

test("a link in a second tab costs the first nothing", async ({ visit, baseURL }) => {
  const first = await visit(String(baseURL));
  const second = new Playground(await first.page.context().newPage());
  await second.page.goto(baseURL + sumsFragment());
  await expect(second.row("[0]")).toHaveText(SUM_WORDS);
  await first.drop({ "mine.json": ROW_SUMS_WITHOUT_ARGUMENTS });
  await expect(fileName(first)).toHaveText("mine.json");
  await waitUntilStored(first);
  await second.choose("float16", "Remove");
  await waitUntilStored(second);
  await first.page.reload();
  await expect(fileName(first)).toHaveText("mine.json");
  await first.choose("Recent", "sums.json");
  await expect(first.page.locator("[data-title]")).toHaveCount(2);
});
