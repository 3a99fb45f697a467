// The commands and their options. A command's code is loaded only when it is called, because
// test harnesses start this program thousands of times.
import { createRequire } from "node:module";
import { Command, CommanderError, Option } from "commander";
import { type Answer, deliver, deliverFailure } from "./call/answer.ts";
import { reserveOutput } from "./call/files.ts";
import { defineFixCommands } from "./fix-commands.ts";
import {
  addGenerationOptions,
  addMeasureOptions,
  addModelCommand,
  addPlansOptions,
  addRunOptions,
  repeated,
  wholeNumberUpTo,
} from "./options.ts";
import { definePageCommands } from "./page-commands.ts";

const EXIT_STATUSES = `
Exit status: 0 for success, 1 when the model is refused or misses --max-error, 2 for a usage error.`;

function defineCommands(
  program: Command,
  args: readonly string[],
  respond: (answer: Answer) => Promise<void>,
): void {
  definePageCommands(program, args, respond);

  addModelCommand(program, "check", "verify a model's structure, shapes and types", [
    addRunOptions,
  ]).action(async (model, options) => {
    const { check } = await import("./commands/check.ts");
    await respond(await check(model, options));
  });

  addModelCommand(program, "run", "run a model and print its outputs", [
    addRunOptions,
    addGenerationOptions,
  ])
    .option("-o, --output <file>", "write the outputs as .npz, .safetensors or .json")
    .action(async (model, options) => {
      const { run } = await import("./commands/run.ts");
      await respond(await run(model, options));
    });

  addModelCommand(
    program,
    "compare",
    "measure plans against a reference, and find what breaks them",
    [addPlansOptions, addGenerationOptions, addMeasureOptions],
  )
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

  defineFixCommands(program, respond);

  addModelCommand(program, "explain", "show each rounding on the way to one element", [
    addRunOptions,
    addGenerationOptions,
  ])
    .requiredOption("--node <name>", "the node that holds it")
    .option("--index <number>", "its row-major index", wholeNumberUpTo(Number.MAX_SAFE_INTEGER), 0)
    .action(async (model, options) => {
      const { explain } = await import("./commands/explain.ts");
      await respond(await explain(model, options));
    });

  addModelCommand(program, "convert", "save a model in another form", [addRunOptions])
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
    .exitOverride()
    .hook("preAction", (_, command) => {
      const { output, workspace } = command.opts<{ output?: string; workspace?: string }>();
      const path = output ?? workspace;
      if (path !== undefined) {
        reserveOutput(path);
      }
    });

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
