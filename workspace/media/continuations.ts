// A language model's next tokens, as text.
import type { NextTokens } from "../../wasm/api/types.ts";
import { Configs } from "./configs.ts";
import { type MediaFile, Unusable } from "./files.ts";
import { loadTokenizer, type Tokenizer } from "./tokenizer.ts";

export interface Continuation {
  readonly sample: number;
  /** The end of the line. */
  readonly context: string;
  /** For each column, the likeliest first. A token is in quotes, which show its spaces. */
  readonly columns: readonly (readonly { readonly text: string; readonly probability: number }[])[];
}

/** Null where there is no tokenizer that can be read, which must not cost anyone a comparison. */
export async function tokenizerAmong(files: readonly MediaFile[]): Promise<Tokenizer | null> {
  try {
    return await loadTokenizer(new Configs(files));
  } catch (error) {
    if (error instanceof Unusable) {
      return null;
    }
    throw error;
  }
}

/** The first column is the reference. One that has not run has no lines. */
export function spellContinuations(
  tokenizer: Tokenizer,
  columns: readonly (readonly NextTokens[])[],
): Continuation[] {
  // A model's vocabulary may be padded past its tokenizer's.
  const quoted = (token: number) => JSON.stringify(tokenizer.decode([token]) || `#${token}`);
  return (columns[0] ?? []).map(({ sample, context }, line) => ({
    sample,
    context: tokenizer.decode(context),
    columns: columns.map((lines) =>
      (lines[line]?.choices ?? []).map(({ token, probability }) => ({
        text: quoted(token),
        probability,
      })),
    ),
  }));
}
