// The JSON files that come with a model from Hugging Face or timm.
import {
  bytesOf,
  type CONFIG_NAMES,
  configName,
  damaged,
  decodeText,
  type MediaFile,
} from "./files.ts";

type ConfigName = (typeof CONFIG_NAMES)[number];

/** A JSON object, in which a value of the wrong type counts as absent. */
export class Config {
  readonly fields: Readonly<Record<string, unknown>>;
  /** Of the file. It is empty if there is none. */
  readonly path: string;

  constructor(value: unknown, path: string) {
    this.fields = typeof value === "object" && value !== null ? { ...value } : {};
    this.path = path;
  }

  get isEmpty(): boolean {
    return Object.keys(this.fields).length === 0;
  }

  part(key: string): Config {
    return new Config(this.fields[key], this.path);
  }

  number(...keys: readonly string[]): number | undefined {
    return keys.map((key) => this.fields[key]).find((value) => typeof value === "number");
  }

  /** One number is a list of one. */
  numbers(key: string): number[] | undefined {
    const values = [this.fields[key]].flat();
    return values.length > 0 && values.every((value) => typeof value === "number")
      ? values
      : undefined;
  }

  text(...keys: readonly string[]): string | undefined {
    return keys.map((key) => this.fields[key]).find((value) => typeof value === "string");
  }

  flag(key: string): boolean | undefined {
    const value = this.fields[key];
    return typeof value === "boolean" ? value : undefined;
  }
}

/** Each file is read when it is first asked for. Of two with one name, the later counts. */
export class Configs {
  readonly #files: readonly MediaFile[];
  readonly #read = new Map<ConfigName, Config>();

  constructor(files: readonly MediaFile[]) {
    this.#files = files;
  }

  file(name: ConfigName): MediaFile | undefined {
    return this.#files.findLast(({ path }) => configName(path) === name);
  }

  async get(name: ConfigName): Promise<Config> {
    const file = this.file(name);
    const config = this.#read.get(name) ?? (file ? await parse(file) : new Config({}, ""));
    this.#read.set(name, config);
    return config;
  }

  /** Newer releases of transformers save it as a part of the processor's file. */
  async preprocessor(part: "image_processor" | "feature_extractor"): Promise<Config> {
    const own = await this.get("preprocessor_config.json");
    return own.isEmpty ? (await this.get("processor_config.json")).part(part) : own;
  }
}

/** Python writes these for floats, and JSON lacks them. Strings are matched to be left alone. */
const PYTHON_NUMBERS = /("(?:[^"\\]|\\.)*")|-?Infinity|NaN/g;

async function parse(file: MediaFile): Promise<Config> {
  const text = decodeText(await bytesOf(file));
  try {
    const isPlain = !/[:,[]\s*(-?Infinity|NaN)\b/.test(text);
    const json = isPlain ? text : text.replace(PYTHON_NUMBERS, (_, quoted) => quoted ?? "null");
    return new Config(JSON.parse(json), file.path);
  } catch (error) {
    throw damaged(file, "JSON", error);
  }
}
