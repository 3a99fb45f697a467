// The options that several commands have.
import { type Command, InvalidArgumentError } from "commander";

const PLAN_HELP =
  "declared, a format with settings such as fp16,compute=fp32, a preset such as fp8, or a .json file";

export function errorLimit(text: string): number {
  const limit = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!/\d/.test(text) || !(limit >= 0)) {
    throw new InvalidArgumentError("It must be a relative error, such as 0.01 or 1%.");
  }
  return limit;
}

export function wholeNumberUpTo(most: number) {
  return (text: string) => {
    if (!/^\d+$/.test(text) || Number(text) > most) {
      throw new InvalidArgumentError(`It must be a whole number from 0 to ${most}.`);
    }
    return Number(text);
  };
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
    .argument("<model>", "an ONNX model, StableHLO text, a formula or a graph artifact")
    .option(
      "--inputs <[name=]file>",
      "tensors, as .npy, .npz, .safetensors, .pb, JSON or CSV; it may be repeated",
      repeated,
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
    "a node or weight to keep in float32; it may be repeated",
    repeated,
  );
}

export function addMeasureOptions(command: Command): Command {
  return command
    .option(
      "--reference <plan|file>",
      "the plan, or the original model, to measure against",
      "float64",
    )
    .option(
      "--max-error <limit>",
      "the relative error to stay within, such as 0.01 or 1%",
      errorLimit,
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
