import { expect, test } from "vitest";
import { findLayerFaults } from "../../tools/steps/layers.js";

test.each([
  ["core/ops/a.cpp", '#include "engine/checker.hpp"'],
  ["web/graph/a.ts", 'import { b } from "../fixing/b.ts";'],
  ["web/novel/a.ts", 'const b = await import("../app/b.tsx");'],
  ["web/state/a.ts", 'import type { B } from "../workers/b.ts";'],
  ["web/app/a.ts", 'import "../../cli/call/b.ts";'],
  ["workspace/novel/a.ts", ""],
])("the linter refuses in %s: %s", (file, text) => {
  expect(findLayerFaults(file, text)).toHaveLength(1);
});

test.each([
  ["core/codecs/onnx/a.cpp", '#include "codecs/model.hpp"\n#include "engine/checker.hpp"'],
  ["web/graph/a.ts", 'import { b } from "../bench/b.ts";\nimport "./graph.css";'],
  ["web/app/a.ts", 'import { b } from "../graph/b.ts";'],
])("it allows in %s: %s", (file, text) => {
  expect(findLayerFaults(file, text)).toEqual([]);
});
