// Between text and the ids of a tokenizer.json.
import { Configs } from "./configs.ts";
import { damaged, type MediaFile, Unusable } from "./files.ts";

export interface Tokens {
  readonly ids: readonly number[];
  /** 0 in the first text of a pair, and 1 in the second. */
  readonly types: readonly number[];
  /** How many there would be with no limit. */
  readonly uncutLength: number;
}

export interface Tokenizer {
  /** With the special tokens, which stay when the text is cut to `most` tokens in all. */
  encode(text: string, options?: { readonly pair?: string; readonly most?: number }): Tokens;
  decode(ids: readonly number[]): string;
  /** The id that fills a short line up. */
  readonly paddingId: number;
}

/** The library's own declarations do not resolve under Node's rules for modules. */
interface Inner {
  readonly model: { readonly unk_token_id?: number } | null;
  readonly post_processor: {
    post_process(first: string[], second: string[] | null, addsSpecials: boolean): Framed;
  } | null;
  tokenize(text: string): string[];
  token_to_id(token: string): number | undefined;
  decode(ids: number[], options: { clean_up_tokenization_spaces: boolean }): string;
}

interface Framed {
  readonly tokens: string[];
  /** Where no template joins a pair. */
  readonly tokens_pair?: string[] | null;
  readonly token_type_ids?: number[];
}

/** The longer of a pair loses its end first, as in Python's tokenizers. */
function cutToFit(first: string[], second: string[], room: number): void {
  const [longer, shorter] = first.length > second.length ? [first, second] : [second, first];
  while (longer.length + shorter.length > Math.max(room, 0)) {
    (longer.length > shorter.length ? longer : shorter).pop();
  }
}

/** `files` are a tokenizer.json, and any tokenizer_config.json and config.json. */
export async function loadTokenizer(files: readonly MediaFile[] | Configs): Promise<Tokenizer> {
  const configs = files instanceof Configs ? files : new Configs(files);
  const file = configs.file("tokenizer.json");
  if (!file) {
    throw new Unusable("missing-file", "text needs the model's tokenizer.json", {
      fix: "give that file too. In Python, tokenizer.save_pretrained(folder) writes it",
    });
  }
  const [definition, settings] = [
    await configs.get("tokenizer.json"),
    await configs.get("tokenizer_config.json"),
  ];
  const library = await import("@huggingface/tokenizers");
  const absent = {
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: null,
    added_tokens: [],
  };
  let inner: Inner;
  try {
    inner = new library.Tokenizer({ ...absent, ...definition.fields }, settings.fields);
  } catch (error) {
    throw damaged(file, "a tokenizer", error);
  }

  const named = (key: string) => {
    const token = settings.text(key) ?? settings.part(key).text("content");
    return token === undefined ? undefined : inner.token_to_id(token);
  };
  const paddingId =
    named("pad_token") ??
    definition.part("padding").number("pad_id") ??
    (await configs.get("config.json")).number("pad_token_id", "eos_token_id") ??
    named("eos_token") ??
    0;
  // The library gives a pair two types here, and such a model has a table of one.
  const hasOneType = definition.part("post_processor").text("type") === "RobertaProcessing";
  const framed = (first: string[], second: string[] | null): Framed =>
    inner.post_processor?.post_process(first, second, true) ?? {
      tokens: [...first, ...(second ?? [])],
    };

  return {
    paddingId: Math.max(paddingId, 0),
    decode: (ids) =>
      ids.length > 0 ? inner.decode([...ids], { clean_up_tokenization_spaces: false }) : "",
    encode(text, { pair, most = Infinity } = {}) {
      const first = inner.tokenize(text);
      const second = pair === undefined ? null : inner.tokenize(pair);
      const specials = framed([], second && []).tokens.length;
      const uncutLength = first.length + (second?.length ?? 0) + specials;
      cutToFit(first, second ?? [], most - specials);
      const { tokens, tokens_pair, token_type_ids } = framed(first, second);
      const types = hasOneType ? undefined : token_type_ids;
      // A vocabulary with no token for the unknown drops what it lacks.
      const ids = [...tokens, ...(tokens_pair ?? [])].flatMap(
        (token) => inner.token_to_id(token) ?? inner.model?.unk_token_id ?? [],
      );
      return {
        ids: ids.slice(0, most),
        types: (types ?? ids.map(() => 0)).slice(0, most),
        uncutLength,
      };
    },
  };
}
