// From the text, pictures and sound that people have to files of tensors. Only those files go into
// runs, links and stored work, so no result depends on a decoder.
import type { Diagnostic, Engine, ModelSummary, Outcome } from "../../wasm/api/types.ts";
import { counted, grouped } from "../wording/counts.ts";
import { fillDecoder } from "./companions.ts";
import { Configs } from "./configs.ts";
import { type Batch, Feed } from "./feed.ts";
import { baseName, kindOf, linesOf, type MediaFile, type Medium, Unusable } from "./files.ts";
import type { PictureChoices } from "./picture-choices.ts";
import { pictureInputOf } from "./picture-inputs.ts";
import { feedPictures } from "./pictures.ts";
import { feedSounds, soundInputOf } from "./sounds.ts";
import { feedText, readLines, SAMPLE_SENTENCE, tokenInputOf } from "./text.ts";

export interface MediaRequest {
  /** Pictures, WAV files and .txt files of lines, with configs such as tokenizer.json. */
  readonly files?: readonly MediaFile[];
  /** Each line of each is a sample. */
  readonly text?: readonly string[];
  /** Files that merely lie beside the model. They serve only an input that plainly takes their kind, and has nothing else. */
  readonly found?: readonly MediaFile[];
  /** Whether a sample sentence stands in where there is a tokenizer and no text. The default is true. */
  readonly sampleText?: boolean;
  readonly picture?: PictureChoices;
  /** In hertz, for a model that takes a waveform. */
  readonly sampleRate?: number;
  /** Sizes to cut, pad or resize to, as if the model fixed them. */
  readonly dimensions?: Readonly<Record<string, number>>;
  /** The inputs that have tensors from elsewhere. */
  readonly given?: readonly string[];
}

export interface MadeInputs {
  /** For the option `inputs`: .npz files, whose names tell nothing of what they were made from. */
  readonly inputs: readonly { readonly path: string; readonly bytes: Uint8Array }[];
  /** What was chosen, cut or padded. */
  readonly diagnostics: readonly Diagnostic[];
  /** The paths of those of `found` that were used. */
  readonly used: readonly string[];
  /** Whether there is a tokenizer, and an input for its ids. */
  readonly takesText: boolean;
  /** The sentence that stood in for text, if one did. */
  readonly sampleText: string | null;
  /** The settings in effect, where there are pictures, or a waveform. */
  readonly picture: Required<PictureChoices> | null;
  readonly sampleRate: number | null;
}

const MOST_FILES = 1000;
const MOST_FOUND = 16;
const NOUNS = { text: "the text", picture: "the pictures", sound: "the sound" } as const;

async function ofKind(files: readonly MediaFile[], wanted: Medium): Promise<MediaFile[]> {
  const kinds = await Promise.all(files.map(kindOf));
  return files.filter((_, place) => kinds[place] === wanted);
}

/** Files that name no input come last, and take what is left. */
function byInput(files: readonly MediaFile[]): [string | undefined, MediaFile[]][] {
  const names = [...new Set(files.map(({ name }) => name))].sort();
  return names.map((name) => [name, files.filter((file) => file.name === name)]);
}

class Maker {
  readonly #engine: Engine;
  readonly #request: MediaRequest;
  readonly #configs: Configs;
  readonly #feed: Feed;
  readonly #inputs: MadeInputs["inputs"][number][] = [];
  readonly #used: string[] = [];

  constructor(
    engine: Engine,
    { declaredInputs }: Pick<ModelSummary, "declaredInputs">,
    request: MediaRequest,
  ) {
    this.#engine = engine;
    this.#request = request;
    this.#configs = new Configs(request.files ?? []);
    this.#feed = new Feed(declaredInputs, request.dimensions ?? {}, request.given ?? []);
  }

  async make(): Promise<MadeInputs> {
    const [feed, configs] = [this.#feed, this.#configs];
    const takesText =
      configs.file("tokenizer.json") !== undefined && tokenInputOf(feed) !== undefined;
    const sampleText = await this.#makeText(takesText);
    let picture: MadeInputs["picture"] = null;
    for (const [name, files] of await this.#groups(
      "picture",
      pictureInputOf(feed, { isSure: true }) !== undefined,
    )) {
      const fed = await feedPictures(feed, configs, files, this.#request.picture ?? {}, name);
      picture = fed.choices;
      await this.#save(NOUNS.picture, name, fed.batch);
    }
    let sampleRate: number | null = null;
    for (const [name, files] of await this.#groups(
      "sound",
      soundInputOf(feed, { isSure: true }) !== undefined,
    )) {
      const fed = await feedSounds(feed, configs, files, this.#request.sampleRate, name);
      sampleRate = fed.rate;
      await this.#save(NOUNS.sound, name, fed.batch);
    }
    const { diagnostics } = feed;
    return {
      inputs: this.#inputs,
      diagnostics,
      used: this.#used,
      takesText,
      sampleText,
      picture,
      sampleRate,
    };
  }

  /** It returns the sample sentence, if that was used. */
  async #makeText(takesText: boolean): Promise<string | null> {
    const [feed, configs] = [this.#feed, this.#configs];
    const typed = this.#request.text?.flatMap(linesOf) ?? [];
    const isTyped = (this.#request.text ?? []).length > 0;
    const groups = await this.#groups("text", takesText && !isTyped);
    if (isTyped && groups.every(([name]) => name !== undefined)) {
      groups.push([undefined, []]);
    }
    for (const [name, files] of groups) {
      const read = (await Promise.all(files.map(readLines))).flat();
      const lines = name === undefined ? [...typed, ...read] : read;
      await this.#save(NOUNS.text, name, await feedText(feed, configs, lines, name));
    }
    if (groups.length > 0 || !takesText || this.#request.sampleText === false) {
      return null;
    }
    feed.note(
      `no text was given, so the model runs on a sample sentence: "${SAMPLE_SENTENCE}"`,
      "note",
      "sample-text",
    );
    await this.#save(
      "the sample sentence",
      undefined,
      await feedText(feed, configs, [SAMPLE_SENTENCE]),
    );
    return SAMPLE_SENTENCE;
  }

  async #groups(medium: Medium, takesFound: boolean) {
    const given = await ofKind(this.#request.files ?? [], medium);
    if (given.length > MOST_FILES) {
      throw new Unusable(
        "limit-exceeded",
        `there are ${counted(given.length, "file")} of samples, and the limit is ${grouped(MOST_FILES)}`,
      );
    }
    const found =
      takesFound && given.length === 0 ? await ofKind(this.#request.found ?? [], medium) : [];
    const taken = found.slice(0, MOST_FOUND);
    if (taken[0]) {
      const share =
        found.length > taken.length
          ? `the first ${taken.length} of ${grouped(found.length)} files`
          : counted(taken.length, "file");
      this.#feed.note(
        `the model runs on ${found.length === 1 ? baseName(taken[0].path) : share} from its folder`,
      );
      this.#used.push(...taken.map(({ path }) => path));
    }
    return byInput([...given, ...taken]);
  }

  async #save(noun: string, input: string | undefined, batch: Batch): Promise<void> {
    if (this.#inputs.length === 0) {
      await fillDecoder(this.#feed, this.#configs, batch);
    }
    const bytes = this.#engine.writeTensors(this.#feed.take(), "npz");
    this.#inputs.push({ path: input === undefined ? noun : `${noun} for ${input}`, bytes });
  }
}

/** The model is valid. A file that cannot be used gives a refusal. */
export async function makeInputs(
  engine: Engine,
  model: Pick<ModelSummary, "declaredInputs">,
  request: MediaRequest,
): Promise<Outcome<MadeInputs>> {
  try {
    return { ok: true, ...(await new Maker(engine, model, request).make()) };
  } catch (error) {
    if (error instanceof Unusable) {
      return { ok: false, diagnostics: [error.diagnostic] };
    }
    throw error;
  }
}
