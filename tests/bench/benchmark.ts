// Prints the figures that docs/reference/performance.md picks from.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import type { Engine } from "../../wasm/api/types.ts";
import { largeDrop, textDrops } from "./dropping.ts";
import { causes, causesOf, commandCauses, samples, tuning, verdicts } from "./jobs.ts";
import { kernels } from "./kernels.ts";
import { block, wholeModel } from "./models.ts";
import { playground } from "./page.js";
import { PEER } from "./peer.ts";
import { products, spoiltProducts } from "./products.ts";
import { HEADING, markdown, type Row } from "./rows.ts";
import { largeRun, scaling } from "./scaling.ts";
import { size } from "./size.ts";

type Part = (engine: Engine) => Iterable<Row> | AsyncIterable<Row>;

function givenModels(files: readonly string[]): Part {
  return async function* (engine) {
    for (const file of files) {
      // Collections of models tend to have a folder for each, and one file name for all.
      const { name, dir, ext } = path.parse(path.resolve(file));
      const title = `\`${name === "model" ? path.basename(dir) : name}\``;
      const content = fs.readFileSync(file);
      const isOnnx = ext.toLowerCase() === ".onnx";
      yield isOnnx ? await wholeModel(engine, title, content) : largeRun(title, content);
      const beside = path.join(dir, "inputs.npz");
      if (fs.existsSync(beside)) {
        const bytes = fs.readFileSync(beside);
        for (const row of causesOf(engine, title, content, [{ path: beside, bytes }])) {
          yield row;
          yield await commandCauses(title, { "model.onnx": content, "inputs.npz": bytes });
        }
      }
    }
  };
}

export async function benchmark(createEngine: () => Promise<Engine>, args: string[]) {
  const list = { type: "string", multiple: true } as const;
  const options = { only: list, "language-model": list };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const parts: Record<string, Part> = {
    products,
    specials: spoiltProducts,
    kernels,
    block,
    verdicts,
    causes,
    samples,
    tuning,
    models: givenModels(positionals),
    scaling,
    size,
    page: playground,
    drop: largeDrop,
    text: () => textDrops(values["language-model"] ?? []),
  };
  const chosen = (values.only ?? Object.keys(parts)).map((name) => {
    const part = parts[name];
    if (!part) {
      throw new Error(`--only takes one of ${Object.keys(parts).join(", ")}, and not ${name}.`);
    }
    return part;
  });

  const machine = `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores`;
  console.log(`${machine}, Node ${process.version}, ${PEER}\n\n${HEADING}`);
  for (const part of chosen) {
    for await (const row of part(await createEngine())) {
      console.log(markdown(row));
    }
  }
}
