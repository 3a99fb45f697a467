import type { Engine } from "../../wasm/api/types.ts";
import { peerRun } from "./peer.ts";
import { type Row, timeRow } from "./rows.ts";
import { accepted, madeUpInputs } from "./runs.ts";
import { race } from "./timing.ts";
import { transformerBlock } from "./workloads.ts";

export async function wholeModel(engine: Engine, name: string, file: Uint8Array): Promise<Row> {
  const model = engine.load(file);
  const inputs = madeUpInputs(model);
  const times = await race(() => accepted(model.run({ inputs })), await peerRun(file, inputs));
  return timeRow(`${name}, as declared`, ...times, 1.3);
}

export async function* block(engine: Engine): AsyncGenerator<Row> {
  const file = transformerBlock();
  yield await wholeModel(engine, "GPT-2 block", file);

  const model = engine.load(file);
  const inputs = madeUpInputs(model);
  const run = (plan: string) => () => accepted(model.run({ inputs, plan }));
  for (const plan of model.defaultPlans) {
    const compare = () => accepted(model.compare({ inputs, plans: [plan], findCauses: false }));
    const [compared, plain, reference] = await race(compare, run(plan), run("float64"));
    const work = `\`compare\` on it, \`${plan}\` / its run and the reference's`;
    yield timeRow(work, compared, plain + reference, 3);
  }
}
