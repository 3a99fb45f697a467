// The inputs that go with a sequence, or with a decoder, and that follow from it. They are known by name.
import type { DeclaredInput } from "../../wasm/api/types.ts";
import type { Config, Configs } from "./configs.ts";
import { type Batch, type Feed, isCalled, once } from "./feed.ts";

const CACHE = /past|cache|^(state|h0|c0)$/;
const MASK = /^(?!decoder|encoder|pixel).*mask/;
export const TOKEN_TYPES = /token_type|segment|type_ids/;
export const COMPANIONS =
  /mask|position|token_type|segment|type_ids|length|lens$|decoder|past|cache|label|keep/;

/** Samples that are padded at their ends to one length. */
export interface Sequences {
  readonly batch: Batch;
  readonly length: number;
  readonly ownLengths: readonly number[];
}

function isCache(input: DeclaredInput): boolean {
  return input.isFloat && isCalled(input, CACHE) && (input.axes?.length ?? 0) >= 3;
}

export function maskOf(feed: Feed): DeclaredInput | undefined {
  return feed.open.find((input) => isCalled(input, MASK) && (input.axes?.length ?? 0) <= 2);
}

/** Masks, positions and lengths. */
export function fillBeside(feed: Feed, { batch, length, ownLengths }: Sequences): void {
  const mask = maskOf(feed);
  if (mask) {
    // A cache of fixed size lies before the tokens, and nothing in it is to be attended to.
    const before = feed.open.some(isCache)
      ? Math.max((mask.axes?.at(-1)?.size ?? 0) - length, 0)
      : 0;
    const rows = ownLengths.map((own) =>
      new Uint8Array(before + length).fill(1, before, before + own),
    );
    feed.fill(mask, batch, [before + length], rows);
  }
  for (const input of feed.open.filter(({ isFloat }) => !isFloat)) {
    const rank = input.axes?.length ?? 2;
    if (isCalled(input, /^(?!decoder).*position/) && rank > 0 && rank <= 2) {
      feed.fill(input, once(batch), [length], [Array.from({ length }, (_, place) => place)]);
    } else if (isCalled(input, /^(?!past|max|min).*(length|lens$)/) && rank <= 1) {
      feed.fill(
        input,
        batch,
        [],
        ownLengths.map((own) => [own]),
      );
    }
  }
}

export async function startTokenOf(configs: Configs): Promise<number | undefined> {
  const [generation, model] = [
    await configs.get("generation_config.json"),
    await configs.get("config.json"),
  ];
  const key = "decoder_start_token_id";
  return generation.number(key) ?? model.number(key) ?? model.part("decoder").number(key);
}

/** Undefined where neither the model nor its config says how large an axis is. */
function emptyCacheShape(feed: Feed, { axes }: DeclaredInput, batch: Batch, model: Config) {
  const sizes = (axes ?? []).map((axis, place) => {
    const isBatch = place === 0 || /batch/i.test(axis.dimension ?? "");
    return axis.size ?? (isBatch ? batch.size : undefined);
  });
  const open = sizes.flatMap((size, place) => (size === undefined ? [place] : []));
  if (open.length <= 1) {
    return sizes.map((size) => size ?? 0);
  }
  // The usual axes are batch, heads, positions and features.
  const heads = model.number("num_attention_heads", "n_head", "num_heads");
  const width = model.number("hidden_size", "n_embd", "d_model");
  const features = model.number("head_dim", "d_kv") ?? (heads && width && width / heads);
  const usual = [batch.size, model.number("num_key_value_heads") ?? heads, 0, features];
  const shape = sizes.map(
    (size, place) => size ?? (place === 2 ? 0 : (feed.sizeOf(axes?.[place]) ?? usual[place])),
  );
  return sizes.length === usual.length && shape.every((size) => size !== undefined)
    ? shape
    : undefined;
}

/** Puts a decoder at its first step: the start token, and nothing in its cache. */
export async function fillDecoder(feed: Feed, configs: Configs, batch: Batch): Promise<void> {
  const tokens = feed.open.find((input) => isCalled(input, /^decoder_input_ids/));
  const start = tokens && (await startTokenOf(configs));
  if (tokens && start !== undefined) {
    const shape = [batch.size, feed.sizeOf(tokens.axes?.[1]) ?? 1];
    const mask = feed.open.find((input) => isCalled(input, /^decoder_attention_mask/));
    feed.fillWith(tokens, shape, start);
    if (mask) {
      feed.fillWith(mask, shape, 1);
    }
    feed.note(`the decoder takes its first step, from the start token ${start}`);
  } else if (tokens) {
    feed.note(
      `${tokens.name} needs the decoder_start_token_id of the model's config.json`,
      "warning",
    );
  }
  for (const input of feed.open) {
    const shape =
      isCache(input) && emptyCacheShape(feed, input, batch, await configs.get("config.json"));
    if (shape) {
      feed.fillWith(input, shape, 0);
    } else if (isCalled(input, /^use_cache|^speed$/)) {
      const ones = (input.axes ?? []).map(({ size }) => size ?? 1);
      feed.fillWith(input, ones, input.isFloat ? 1 : 0);
    }
  }
}
