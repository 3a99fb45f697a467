import { expect, test } from "vitest";
import { engine } from "./results.ts";

test.each([
  ["home/model/weights", true],
  ["home/model/parts/weights", true],
  ["cache/blobs/1", true],
  ["home/model-2/weights", false],
  ["home/model\\weights", false],
  ["home/weights", false],
  ["cache/token", false],
  ["home", false],
])("external data that really lies at %s is safe: %s", (data, isSafe) => {
  const real = { data: data.split("/"), folder: ["home", "model"], model: ["cache", "blobs", "0"] };
  expect(engine.findUnsafeLink("weights", real)?.code).toBe(isSafe ? undefined : "unsafe-path");
});
