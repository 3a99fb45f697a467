// The commands and their options. A command's code is loaded only when it is called, because
// test harnesses start this program thousands of times.
import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { type Answer, deliver, deliverFailure } from "./answer.ts";

const EXIT_STATUSES = `
Exit status: 0 for success, 1 when the model is refused or misses --max-error, 2 for a wrong call.`;

const PLAN_HELP =
  "declared, a format with settings such as fp16,compute=fp32, a preset such as fp8, or a .json file";

function errorLimit(text: string): number {
  const limit = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!/\d/.test(text) || !(limit >= 0)) {
    throw new InvalidArgumentError("It must be a relative error, such as 0.01 or 1%.");
  }
  return limit;
}

function wholeNumberUpTo(most: number) {
  return (text: string) => {
    if (!/^\d+$/.test(text) || Number(text) > most) {
      throw new InvalidArgumentError(`It must be a whole number from 0 to ${most}.`);
    }
    return Number(text);
  };
}

function repeated(text: string, earlier: readonly string[] = []): string[] {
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

function addModelCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument("<model>", "an ONNX model, StableHLO text, a formula or a graph artifact")
    .option(
      "--inputs <[name=]file>",
      "tensors, as .npy, .npz, .safetensors, .pb, JSON or CSV; it may be repeated",
      repeated,
    )
    .option("--dim <name=size>", "the size of an open extent, such as batch=8", addDimensions)
    .option(
      "--set <name=value>",
      "a parameter of a formula, such as n=4096; it may be repeated",
      addParameter,
    );
}

function addRunOptions(command: Command): Command {
  return addKeepOption(command.option("--plan <plan>", PLAN_HELP, "declared"));
}

function addKeepOption(command: Command): Command {
  return command.option(
    "--keep <name>",
    "a node or weight to keep in float32; it may be repeated",
    repeated,
  );
}

function addGenerationOptions(command: Command): Command {
  return command
    .option(
      "--generate <[name=]kind[:scale]>",
      "make inputs up as normal, uniform, ones or ramp; it may be repeated",
      repeated,
    )
    .option("--seed <number>", "the seed of made-up inputs", wholeNumberUpTo(2 ** 32 - 1), 0);
}

function defineCommands(
  program: Command,
  args: readonly string[],
  respond: (answer: Answer) => Promise<void>,
): void {
  // A misspelt command should be reported as that, and not as an argument to `serve`.
  const namesNoCommand = args[0]?.startsWith("-") ?? true;
  program
    .command("serve", { isDefault: namesNoCommand })
    .description("serve the playground on this machine (the default command)")
    .option("--port <number>", "the port, or 0 for any free one", wholeNumberUpTo(65535))
    .action(async (options) => {
      const { serve } = await import("./commands/serve.ts");
      await respond(await serve(options));
    });

  addRunOptions(
    addModelCommand(program, "check", "verify a model's structure, shapes and types"),
  ).action(async (model, options) => {
    const { check } = await import("./commands/check.ts");
    await respond(await check(model, options));
  });

  addGenerationOptions(
    addRunOptions(addModelCommand(program, "run", "run a model and print its outputs")),
  )
    .option("-o, --output <file>", "write the outputs as .npz, .safetensors or .json")
    .action(async (model, options) => {
      const { run } = await import("./commands/run.ts");
      await respond(await run(model, options));
    });

  addGenerationOptions(
    addKeepOption(
      addModelCommand(
        program,
        "compare",
        "measure plans against a reference, and find what breaks them",
      ),
    ),
  )
    .option("--plan <plan>", `${PLAN_HELP}; it may be repeated`, repeated)
    .option("--reference <plan>", "the plan to measure against", "float64")
    .option("--max-error <limit>", "the relative error past which the exit status is 1", errorLimit)
    .option(
      "--observed <[name=]file>",
      "outputs from your own device; it may be repeated",
      repeated,
    )
    .option("--labels <file>", "the right class of each sample, for the accuracy")
    .option(
      "--nodes <count>",
      "list the nodes that make the largest errors",
      wholeNumberUpTo(2 ** 32 - 1),
    )
    .action(async (model, options) => {
      const { compare } = await import("./commands/compare.ts");
      await respond(await compare(model, options));
    });

  addGenerationOptions(
    addRunOptions(
      addModelCommand(program, "tune", "find few nodes to keep in float32 so that a limit holds"),
    ),
  )
    .option("--reference <plan>", "the plan to measure against", "float64")
    .option("--max-error <limit>", "the relative error to stay within", errorLimit)
    .option("--budget <trials>", "the most sets to try", wholeNumberUpTo(2 ** 32 - 1), 1000)
    .option("-o, --output <file>", "write the fixed plan as JSON")
    .action(async (model, options) => {
      const { tune } = await import("./commands/tune.ts");
      await respond(await tune(model, options));
    });

  addGenerationOptions(
    addRunOptions(
      addModelCommand(program, "explain", "show each rounding on the way to one element"),
    ),
  )
    .requiredOption("--node <name>", "the node that holds it")
    .option("--index <number>", "its row-major index", wholeNumberUpTo(Number.MAX_SAFE_INTEGER), 0)
    .action(async (model, options) => {
      const { explain } = await import("./commands/explain.ts");
      await respond(await explain(model, options));
    });

  addRunOptions(addModelCommand(program, "convert", "save a model in another form"))
    .addOption(
      new Option("--to <format>", "what to write")
        .choices(["artifact", "stablehlo", "tokens"])
        .makeOptionMandatory(),
    )
    .requiredOption("-o, --output <file>", "the file to write")
    .action(async (model, options) => {
      const { convert } = await import("./commands/convert.ts");
      await respond(await convert(model, options));
    });

  for (const command of program.commands) {
    command.option("--json", "print one JSON object, for programs");
  }
}

/** Carries out one call, and gives its exit status. */
export async function execute(args: readonly string[]): Promise<number> {
  // Read ahead of the parser, so that a call which fails to parse is answered in JSON too.
  const json = args.includes("--json");
  const { description, version } = createRequire(import.meta.url)("../../package.json");
  const program = new Command("ulpscope")
    .description(description)
    .version(version)
    .addHelpText("afterAll", EXIT_STATUSES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  let status = 0;
  defineCommands(program, args, async (answer) => {
    status = await deliver(answer, json);
  });
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    const onlyShowedHelp = error instanceof CommanderError && error.exitCode === 0;
    return onlyShowedHelp ? 0 : deliverFailure(error, json);
  }
}
