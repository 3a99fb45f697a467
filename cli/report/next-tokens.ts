import type { Comparison } from "../../wasm/api/types.ts";
import type { Continuation } from "../../workspace/media/continuations.ts";
import { shareText } from "../../workspace/wording/figures.ts";
import type { Subject } from "../call/subject.ts";
import { table } from "./table.ts";

function describeLine(titles: readonly string[], { context, columns }: Continuation): string[] {
  const rows = (columns[0] ?? []).map((_, rank) => [
    String(rank + 1),
    ...columns.map((choices) => {
      const choice = choices[rank];
      return choice ? `${choice.text} ${shareText(choice.probability).padStart(5)}` : "";
    }),
    "",
  ]);
  return ["", `Next after ${JSON.stringify(context)}`, ...table([["", ...titles, ""], ...rows])];
}

/** Side by side. There are no lines unless the model is a language model, and has its tokenizer. */
export async function describeNextTokens(
  { configs }: Subject,
  { reference, plans, observed }: Comparison,
): Promise<string[]> {
  const output = reference.outputs.findIndex(({ nextTokens }) => nextTokens.length > 0);
  if (output < 0) {
    return [];
  }
  const media = await import("../../workspace/media/continuations.ts");
  const tokenizer = await media.tokenizerAmong(configs);
  const columns = [reference, ...plans, ...(observed ? [observed] : [])].map(
    ({ outputs }) => outputs[output]?.nextTokens ?? [],
  );
  const titles = [
    "reference",
    ...plans.map((_, place) => `plan ${place + 1}`),
    ...(observed ? ["observed"] : []),
  ];
  const lines = tokenizer ? media.spellContinuations(tokenizer, columns) : [];
  return lines.flatMap((line) => describeLine(titles, line));
}
