// The options that several commands have.
import { type Command, InvalidArgumentError } from "commander";
import { PICTURE_SETTINGS } from "../workspace/media/picture-choices.ts";
import { ANY_OUTPUT, OUTPUT_KINDS } from "../workspace/wording/measures.ts";
import { parseSize, SIZE_EXAMPLE, splitFormats } from "../workspace/wording/weight-formats.ts";

const PLAN_HELP =
  "declared, a format with settings such as fp16,compute=fp32, a preset such as fp8 or w4a16, or a .json file";

/** A number or a percentage. `example` ends the sentence that refuses any other. */
function limitFrom(least: number, most: number, example: string) {
  return (text: string) => {
    // To divide by 100 would round a second time, and 99.9% would not be 0.999.
    const limit = text.endsWith("%")
      ? Number((Number(text.slice(0, -1)) / 100).toPrecision(15))
      : Number(text);
    if (!/\d/.test(text) || !(limit >= least && limit <= most)) {
      throw new InvalidArgumentError(`It must be ${example}.`);
    }
    return limit;
  };
}

function addOutputKind(text: string, earlier: Record<string, string> = {}) {
  const equals = text.lastIndexOf("=");
  const kind = text.slice(equals + 1).toLowerCase();
  if (!OUTPUT_KINDS.some((known) => known === kind)) {
    throw new InvalidArgumentError(`The kind must be one of ${OUTPUT_KINDS.join(", ")}.`);
  }
  return { ...earlier, [equals < 0 ? ANY_OUTPUT : text.slice(0, equals)]: kind };
}

export function wholeNumberUpTo(most: number) {
  return (text: string) => {
    if (!/^\d+$/.test(text) || Number(text) > most) {
      throw new InvalidArgumentError(`It must be a whole number from 0 to ${most}.`);
    }
    return Number(text);
  };
}

export function addFormats(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...splitFormats(text)];
}

export function size(text: string): number {
  const bytes = parseSize(text);
  if (bytes === null) {
    throw new InvalidArgumentError(`It must be ${SIZE_EXAMPLE}.`);
  }
  return bytes;
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

function addDimensions(text: string, earlier: Record<string, number> = {}) {
  const entries = text.split(/(?<==\d+),/).map((entry) => {
    const [, name, size] = /^(.+)=(\d+)$/.exec(entry.trim()) ?? [];
    if (name === undefined) {
      throw new InvalidArgumentError("It must be a name and a size, such as batch=8.");
    }
    return [name, Number(size)];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

function addParameter(text: string, earlier: Record<string, string> = {}) {
  const [, name, value] = /^\s*(\w+)\s*=\s*(\S+)\s*$/.exec(text) ?? [];
  if (name === undefined || value === undefined) {
    throw new InvalidArgumentError("It must be a name and a number, such as n=4096.");
  }
  return { ...earlier, [name]: value };
}

/** Several may stand together, as a note prints them. */
function addPictureSettings(text: string, earlier: Record<string, string> = {}) {
  const entries = text
    .trim()
    .split(/[\s,]+(?=\w+=)/)
    .map((entry) => {
      const [, name, value] = /^(\w+)=(.+)$/.exec(entry) ?? [];
      if (name === undefined) {
        throw new InvalidArgumentError("It must be a setting and a value, such as size=224x224.");
      }
      return [name.toLowerCase(), value];
    });
  return { ...earlier, ...Object.fromEntries(entries) };
}

/** Each of `groups` adds further options. */
export function addModelCommand(
  program: Command,
  name: string,
  description: string,
  groups: readonly ((command: Command) => Command)[] = [],
): Command {
  const command = program
    .command(name)
    .description(description)
    .argument(
      "<model>",
      "an ONNX model or its folder, StableHLO text, a formula or a graph artifact",
    )
    .option(
      "--inputs <[name=]file>",
      "PNG, JPEG, WAV, a .txt of lines, tensors (.npy, .npz, .safetensors, .pb, JSON, CSV), a folder of any of these, or a tokenizer.json or config that is not beside the model; it may be repeated",
      repeated,
    )
    .option(
      "--text <sentence>",
      "a sample for the model's tokenizer.json; it may be repeated",
      repeated,
    )
    .option(
      "--picture <setting=value>",
      `how pictures are prepared: ${Object.keys(PICTURE_SETTINGS).join(", ")}; it may be repeated`,
      addPictureSettings,
    )
    .option(
      "--sample-rate <hertz>",
      "the rate that sound is resampled to",
      wholeNumberUpTo(2 ** 32 - 1),
    )
    .option("--dim <name=size>", "the size of a dynamic dimension, such as batch=8", addDimensions)
    .option(
      "--set <name=value>",
      "a parameter of a formula, such as n=4096; it may be repeated",
      addParameter,
    );
  return groups.reduce((extended, addGroup) => addGroup(extended), command);
}

export function addRunOptions(command: Command): Command {
  return addKeepOption(command.option("--plan <plan>", PLAN_HELP));
}

export function addPlansOptions(command: Command): Command {
  return addKeepOption(
    command.option("--plan <plan>", `${PLAN_HELP}; it may be repeated`, repeated),
  );
}

function addKeepOption(command: Command): Command {
  return command.option(
    "--keep <name>",
    "a node, weight or module to keep in float32; it may be repeated",
    repeated,
  );
}

export function addReferenceOption(command: Command): Command {
  return command.option(
    "--reference <plan|file>",
    "the plan, or the original model, to measure against",
    "float64",
  );
}

export function addKindOption(command: Command): Command {
  return command.option(
    "--output-kind <[name=]kind>",
    `what the outputs are, or one of them: ${OUTPUT_KINDS.join(", ")}; it may be repeated`,
    addOutputKind,
  );
}

export function addLimitOptions(command: Command): Command {
  return command
    .option(
      "--max-error <limit>",
      "the relative error to stay within, such as 0.01 or 1%",
      limitFrom(0, Infinity, "a relative error, such as 0.01 or 1%"),
    )
    .option(
      "--max-kl <nats>",
      "the mean KL divergence of scores to stay within",
      limitFrom(0, Number.MAX_VALUE, "a number from 0 up, such as 0.01"),
    )
    .option(
      "--min-agreement <share>",
      "the share of top classes that must be the reference's, such as 0.99 or 99%",
      limitFrom(0, 1, "a share from 0 to 1, such as 0.99 or 99%"),
    )
    .option(
      "--min-cosine <similarity>",
      "the cosine similarity that every embedding must keep",
      limitFrom(-1, 1, "a number from -1 to 1, such as 0.999"),
    );
}

export function addGenerationOptions(command: Command): Command {
  return command
    .option(
      "--generate <[name=]kind[:scale]>",
      "generate inputs as normal, uniform, ones or ramp; it may be repeated",
      repeated,
    )
    .option("--seed <number>", "the seed of random inputs", wholeNumberUpTo(2 ** 32 - 1), 0);
}
