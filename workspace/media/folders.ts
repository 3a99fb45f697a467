// What matters in a folder, by paths alone. So the gigabytes that do not matter are never read.
import { counted } from "../wording/counts.ts";
import { baseName, CONFIG_NAMES, configName, mediumByName, unreadMedium } from "./files.ts";

export interface Entry {
  /** With "/" between its parts. */
  readonly path: string;
  readonly size: number;
}

/** Weights for other runtimes, and all else that a model's repository holds besides samples. */
const CLUTTER = [
  /^((adapter_|diffusion_pytorch_)?model|consolidated)([-.].*)?\.safetensors$/,
  /\.(bin|h5|msgpack|ot|pth?|ckpt|gguf|tflite|mlmodel|xml|model|md|py|ipynb|ya?ml|onnx[._]data.*)$/,
  /^(readme|licen[cs]e|notice|copying|requirements|vocab|merges|tokens|lexicon)(\.txt)?$/,
  /(config|\.index|\.onnx)(_\w+)?\.json$|(classes|class_names|synsets?).*\.txt$/,
  /^(vocab|special_tokens_map|added_tokens|modules|normalizer)\.json$|^(thumbs\.db|desktop\.ini)$/,
];
/** Of a file of lines, or of its folder. Other text beside a model is seldom meant for it. */
const SAMPLE_WORDS = /(sentence|line|prompt|ample|input|text)[^/]*(\/[^/]*)?$/i;
const TENSORS = /\.(npy|npz|safetensors|pb|csv|tsv|json)$/i;
/** From the widest. A name with none of these is the export as it first was. */
const PRECISIONS = [
  /[-_.](fp|float)32/,
  /[-_.](fp|f|float|bf)16/,
  /[-_.](o[1-4]\b|opt)/,
  /quant|int8|q8/,
  /[-_.](q|int|bnb|nf|uint)[1-6]/,
];
/** Of a model in parts, an encoder runs on a user's inputs alone. */
const PARTS = [
  /^model[-_.]/,
  /^encoder/,
  /^decoder_model(?!_merged)/,
  /^decoder_model/,
  /^(?!.*with_past)/,
  /./,
];

/** It reads on from the folder's name. */
export const NO_MODEL_ADVICE =
  "holds no .onnx or .mlir file. Weights alone have no graph: export the model to ONNX, such as with torch.onnx.export or optimum-cli";

/** Such as .DS_Store, .git, .cache and what macOS adds to an archive. */
export function isHidden(path: string): boolean {
  return /(^|\/)(\.[^/.]|__MACOSX\/|__pycache__\/|node_modules\/)/.test(path);
}

export function isClutter({ path }: Entry): boolean {
  const name = baseName(path).toLowerCase();
  return !configName(name) && CLUTTER.some((pattern) => pattern.test(name));
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** As a file manager lists them, with 2 before 10, and the same in every locale. */
export function inOrder<Item extends Entry>(entries: readonly Item[]): Item[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return entries.toSorted((left, right) => compare(left.path, right.path));
}

function rankOf({ path, size }: Entry): number[] {
  const name = baseName(path).toLowerCase();
  // A clone without Git LFS has pointers of this size in place of the files not yet fetched.
  const mayBePointer = size >= 125 && size <= 140;
  const precision = Math.max(
    PRECISIONS.findLastIndex((pattern) => pattern.test(name)),
    0,
  );
  return [
    Number(mayBePointer),
    precision,
    PARTS.findIndex((pattern) => pattern.test(name)),
    path.split("/").length,
    name.length,
  ];
}

/** The one to open comes first: the widest, since plans narrow a model and cannot widen it. */
export function modelsIn<Item extends Entry>(entries: readonly Item[]): Item[] {
  const models = inOrder(
    entries.filter(({ path }) => /\.(onnx|mlir)$|(^|\/)model\.json$/i.test(path)),
  );
  return models.sort((left, right) => {
    const others = rankOf(right);
    return (
      rankOf(left)
        .map((rank, place) => rank - (others[place] ?? 0))
        .find(Boolean) ?? 0
    );
  });
}

/** Whether two files are one model in two precisions, by their names. */
export function areVariants(left: string, right: string): boolean {
  const stem = (path: string) =>
    baseName(path)
      .toLowerCase()
      .replace(/([-_.](b?f|q|o\d|opt|u?int|bnb|nf).*)?\.onnx$/, "");
  return stem(left) === stem(right);
}

/** Of each name, the one in the model's folder or nearest above it. */
export function configsFor<Item extends Entry>(entries: readonly Item[], model: string): Item[] {
  const above = entries.filter(({ path }) => configName(path) && model.startsWith(folderOf(path)));
  const nearestFirst = above.sort(
    (left, right) => folderOf(right.path).length - folderOf(left.path).length,
  );
  return CONFIG_NAMES.flatMap(
    (name) => nearestFirst.find(({ path }) => configName(path) === name) ?? [],
  );
}

/**
 * What a model's own folder offers to run on. Tensors count only if they are called inputs, and what
 * lies with another model is that one's.
 */
export function samplesBeside<Item extends Entry>(entries: readonly Item[], model: string) {
  const homesOfOthers = [...new Set(modelsIn(entries).map(({ path }) => folderOf(path)))].filter(
    (home) => !model.startsWith(home),
  );
  const useful = inOrder(entries).filter(
    (entry) => !isClutter(entry) && !homesOfOthers.some((home) => entry.path.startsWith(home)),
  );
  const tensors = useful.filter(({ path }) => TENSORS.test(path) && /input/i.test(baseName(path)));
  const home = folderOf(tensors[0]?.path ?? "");
  const isSample = ({ path }: Entry) =>
    mediumByName(path) === "text" ? SAMPLE_WORDS.test(path) : mediumByName(path) !== undefined;
  return {
    tensors: tensors.filter(({ path }) => folderOf(path) === home),
    media: useful.filter(isSample),
  };
}

/** The files of a folder that was given as samples, and the pictures and sounds that cannot be read. */
export function samplesIn<Item extends Entry>(entries: readonly Item[]) {
  const useful = inOrder(entries.filter((entry) => !isClutter(entry)));
  const ofKind = (...kinds: readonly string[]) =>
    useful.filter(({ path }) => kinds.includes(mediumByName(path) ?? ""));
  const seenOrHeard = ofKind("picture", "sound");
  const tensors = useful.filter(({ path }) => TENSORS.test(path) && !configName(path));
  // Beside pictures and sound, text and JSON are annotations.
  const samples =
    seenOrHeard.length > 0
      ? [...seenOrHeard, ...tensors.filter(({ path }) => /^labels?\./i.test(baseName(path)))]
      : [...ofKind("text"), ...tensors];
  const configs = useful
    .filter(({ path }) => configName(path))
    .sort((left, right) => right.path.length - left.path.length);
  return {
    files: [...samples, ...configs],
    skipped: useful.filter(({ path }) => unreadMedium(path)),
  };
}

export function describeSkipped(skipped: readonly Entry[]): string {
  return `${counted(skipped.length, "file")} such as ${skipped[0]?.path} ${skipped.length === 1 ? "is" : "are"} left out, since only PNG, JPEG and WAV can be read`;
}
