// From lines of text to token ids.
import type { DeclaredInput } from "../../wasm/api/types.ts";
import { counted, grouped } from "../wording/counts.ts";
import { COMPANIONS, fillBeside, maskOf, startTokenOf, TOKEN_TYPES } from "./companions.ts";
import type { Configs } from "./configs.ts";
import { type Batch, type Feed, isCalled } from "./feed.ts";
import { bytesOf, decodeText, linesOf, type MediaFile, Unusable } from "./files.ts";
import { loadTokenizer, type Tokens } from "./tokenizer.ts";

/** It has capitals, punctuation, a number and a rare word, as real text does. */
export const SAMPLE_SENTENCE =
  "The old lighthouse keeper climbed all 117 steps, lit the lamp, and waited for the storm.";

const MOST_LINES = 10_000;
/** For a model that states no limit. Attention grows with the square of it. */
const MOST_TOKENS = 8192;

export function tokenInputOf(feed: Feed): DeclaredInput | undefined {
  const candidates = feed.open.filter((input) => {
    const rank = input.axes?.length ?? 2;
    return (
      /^u?int(16|32|64)$/.test(input.typeName) &&
      rank >= 1 &&
      rank <= 2 &&
      !isCalled(input, COMPANIONS)
    );
  });
  const named = candidates.find((input) => isCalled(input, /input_ids|token/));
  return named ?? (feed.has(/^input_ids/) ? undefined : candidates[0]);
}

export async function readLines(file: MediaFile): Promise<string[]> {
  const bytes = await bytesOf(file);
  try {
    return linesOf(decodeText(bytes, { fatal: true }));
  } catch {
    throw new Unusable("damaged-file", "the text is not UTF-8", {
      file: file.path,
      fix: "save it as UTF-8",
    });
  }
}

/** A tokenizer with no limit states 1e30. */
async function greatestLength(configs: Configs): Promise<number> {
  const stated = [
    (await configs.get("tokenizer_config.json")).number("model_max_length"),
    await positionsOf(configs),
  ];
  return Math.min(
    MOST_TOKENS,
    ...stated.filter((length) => length !== undefined && length > 0).map(Number),
  );
}

async function positionsOf(configs: Configs): Promise<number | undefined> {
  const whole = await configs.get("config.json");
  const model = whole.part("text_config").isEmpty ? whole : whole.part("text_config");
  const positions = model.number("max_position_embeddings", "n_positions", "max_target_positions");
  // These number their positions from 2.
  const unused = /roberta|camembert|mpnet|longformer/.test(model.text("model_type") ?? "") ? 2 : 0;
  return positions && positions - unused;
}

function sayWhatWasCut(feed: Feed, lines: readonly Tokens[], most: number, reason: string): void {
  const cut = lines.filter(({ uncutLength }) => uncutLength > most);
  if (cut.length > 0) {
    const longest = grouped(Math.max(...cut.map(({ uncutLength }) => uncutLength)));
    const which =
      lines.length === 1
        ? `the text has ${longest} tokens, and is`
        : `${grouped(cut.length)} of ${grouped(lines.length)} lines, with up to ${longest} tokens, ${cut.length === 1 ? "is" : "are"}`;
    feed.note(`${which} cut to the ${counted(most, "token")} ${reason}`, "warning");
  }
}

/** Each line is a sample. */
export async function feedText(
  feed: Feed,
  configs: Configs,
  lines: readonly string[],
  name?: string,
): Promise<Batch> {
  const input = feed.target(name, tokenInputOf(feed), "token ids");
  if (lines.length > MOST_LINES) {
    throw new Unusable(
      "limit-exceeded",
      `the text has ${counted(lines.length, "line")}, and the limit is ${grouped(MOST_LINES)}`,
    );
  }
  const tokenizer = await loadTokenizer(configs);
  const types = feed.open.find((open) => isCalled(open, TOKEN_TYPES));
  const fixed = feed.sizeOf(input.axes?.at(-1));
  const most = fixed ?? (await greatestLength(configs));
  // A decoder that stands alone reads the text as what it has written so far.
  const start = feed.has(/^encoder_hidden_states/) ? await startTokenOf(configs) : undefined;
  const pairs = lines.map((line) =>
    types && /^[^\t]+\t[^\t]+$/.test(line) ? line.split("\t") : [line],
  );
  const encoded = pairs.map(([text = "", pair]) => {
    const tokens = tokenizer.encode(text, { pair, most });
    const lacksStart = start !== undefined && tokens.ids[0] !== start;
    return lacksStart
      ? {
          ...tokens,
          ids: [start, ...tokens.ids].slice(0, most),
          uncutLength: tokens.uncutLength + 1,
        }
      : tokens;
  });
  const ownLengths = encoded.map(({ ids }) => ids.length);
  if (lines.length === 0 || ownLengths.includes(0)) {
    const what = lines.length > 1 ? `sample ${ownLengths.indexOf(0)} of the text` : "the text";
    throw new Unusable("argument-mismatch", `${what} gives no tokens`);
  }
  const length = fixed ?? Math.max(...ownLengths);
  const batch = feed.batchFor(input, 1, lines.length);
  feed.checkSize(lines.length, [length]);
  const padded = (values: readonly number[], filler: number) =>
    [...values, ...Array(length).fill(filler)].slice(0, length);
  const hasMask = maskOf(feed) !== undefined;
  feed.fill(
    input,
    batch,
    [length],
    encoded.map(({ ids }) => padded(ids, tokenizer.paddingId)),
  );
  if (types) {
    feed.fill(
      types,
      batch,
      [length],
      encoded.map((tokens) => padded(tokens.types, 0)),
    );
  }
  fillBeside(feed, { batch, length, ownLengths });

  sayWhatWasCut(
    feed,
    encoded,
    most,
    fixed === undefined ? "that are the most for this model" : `that ${input.name} takes`,
  );
  if (pairs.some((parts) => parts.length > 1)) {
    feed.note("a line with a tab is taken as a pair of texts");
  }
  if (feed.markPadding(batch, length, ownLengths)) {
    const seen = hasMask ? "" : ", though the model has no mask to hide them from itself";
    feed.note(
      `lines are padded to ${counted(length, "token")}, and no verdict counts the padded positions${seen}`,
    );
  }
  return batch;
}
