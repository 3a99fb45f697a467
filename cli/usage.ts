// The commands and their options, in the order of the help.
import { type Command, Option } from "commander";
import { COMPARISON_EXPORTS, PLAN_EXPORTS } from "../workspace/exporting/kinds.ts";
import { MEASURE_NAMES } from "../workspace/wording/measures.ts";
import type { Answer } from "./call/answer.ts";
import { LOOPBACK, USUAL_PORT } from "./call/usual-address.ts";
import {
  addFormats,
  addGenerationOptions,
  addKindOption,
  addLimitOptions,
  addModelCommand,
  addPlansOptions,
  addReferenceOption,
  addRunOptions,
  repeated,
  size,
  wholeNumberUpTo,
} from "./options.ts";

export function defineCommands(
  program: Command,
  args: readonly string[],
  respond: (answer: Answer) => Promise<void>,
): void {
  /** A command's code is loaded when it is called, since harnesses start this thousands of times. */
  function perform<Given extends unknown[]>(
    load: () => Promise<(...given: Given) => Promise<Answer>>,
  ) {
    return async (...given: Given) => {
      const command = await load();
      await respond(await command(...given));
    };
  }
  const addMeasuringCommand = (name: string, description: string, addPlanOptions = addRunOptions) =>
    addModelCommand(program, name, description, [
      addPlanOptions,
      addGenerationOptions,
      addReferenceOption,
      addKindOption,
      addLimitOptions,
    ]);

  // A misspelt command should be reported as that, and not as an argument to `serve`.
  const namesNoCommand = args[0]?.startsWith("-") ?? true;
  program
    .command("serve", { isDefault: namesNoCommand })
    .description("serve the playground on this machine (the default command)")
    .option("--port <number>", "the port, or 0 for any free one", wholeNumberUpTo(65535))
    .action(perform(async () => (await import("./commands/serve.ts")).serve));

  addModelCommand(program, "link", "print a link that opens a comparison, or a lesson", [
    addPlansOptions,
    addGenerationOptions,
    addKindOption,
    addLimitOptions,
  ])
    .option("--reference <file>", "the original model, to measure against")
    .option("--base <address>", "where the playground is", `http://${LOOPBACK}:${USUAL_PORT}/`)
    .option("--structure", "leave out the weights, the inputs and the names")
    .option(
      "--url <[file=]address>",
      "where the model, or another file, can be fetched; it may be repeated",
      repeated,
    )
    .addOption(
      new Option("--workspace <file>", "write a workspace file in place of a link").conflicts([
        "url",
        "base",
      ]),
    )
    .action(perform(async () => (await import("./commands/link.ts")).link));

  addModelCommand(program, "check", "verify a model's structure, shapes and types", [
    addRunOptions,
  ]).action(perform(async () => (await import("./commands/check.ts")).check));

  addModelCommand(program, "run", "run a model and print its outputs", [
    addRunOptions,
    addGenerationOptions,
  ])
    .option(
      "--node <name>",
      "give this node's tensor in place of the outputs; it may be repeated",
      repeated,
    )
    .option("-o, --output <file>", "write the outputs as .npz, .safetensors or .json")
    .action(perform(async () => (await import("./commands/run.ts")).run));

  addMeasuringCommand(
    "compare",
    "measure plans against a reference, and find what breaks them",
    addPlansOptions,
  )
    .option(
      "--observed <[name=]file>",
      "outputs from your own device; it may be repeated",
      repeated,
    )
    .option("--no-causes", "stop at the verdicts, which take far fewer runs")
    .option("--match-sums", "find the devices and orders that give them, even for a slow model")
    .option(
      "--labels <file>",
      "the right class of each sample, for the accuracy and the perplexity",
    )
    .option(
      "--nodes <count>",
      "list the nodes that make the largest errors",
      wholeNumberUpTo(2 ** 32 - 1),
    )
    .action(perform(async () => (await import("./commands/compare.ts")).compare));

  addModelCommand(program, "sensitivity", "rank the layers by what lowering each alone does", [
    addRunOptions,
    addGenerationOptions,
    addReferenceOption,
    addKindOption,
  ])
    .addOption(
      new Option("--by <measure>", "by default, the one that suits the first output").choices(
        MEASURE_NAMES,
      ),
    )
    .option(
      "--labels <file>",
      "the right class of each sample, for the accuracy and the perplexity",
    )
    .option(
      "--depth <parts>",
      "lower whole modules together, by this many parts of their paths",
      wholeNumberUpTo(2 ** 32 - 1),
    )
    .option("--top <count>", "how many layers to list", wholeNumberUpTo(2 ** 32 - 1), 30)
    .action(perform(async () => (await import("./commands/sensitivity.ts")).sensitivity));

  addMeasuringCommand(
    "tune",
    "find few nodes to keep in float32, or the lowest format for each weight, so that a limit holds",
  )
    .option(
      "--weights <formats>",
      "choose one of these for each weight, such as int4,int8,float16, and make the model small",
      addFormats,
    )
    .option("--max-size <size>", "with --weights, a size in place of a limit, such as 60MB", size)
    .option(
      "--budget <trials>",
      "the most sets to try (default: 1000)",
      wholeNumberUpTo(2 ** 32 - 1),
    )
    .option(
      "-o, --output <file>",
      "write the fixed model, to a name in .onnx or .mlir, or the plan, to one in .json",
    )
    .action(perform(async () => (await import("./commands/tune.ts")).tune));

  addModelCommand(program, "calibrate", "fix the scales of a plan's activations from samples")
    .requiredOption("--plan <plan>", "a plan that quantises activations, such as w8a8 or fp8")
    .requiredOption("-o, --output <file>", "write the plan with its scales as JSON")
    .action(perform(async () => (await import("./commands/calibrate.ts")).calibrate));

  addMeasuringCommand(
    "extract",
    "cut the nodes at fault out, with their data, as a model of its own",
  )
    .option("--node <name>", "a node to cut out instead; it may be repeated", repeated)
    .option("--whole", "leave tensors whole, and not cut down to an element or a row")
    .requiredOption("-o, --output <file>", "the artifact to write")
    .action(perform(async () => (await import("./commands/extract.ts")).extract));

  addMeasuringCommand(
    "export",
    "write the model as ONNX under a plan, the plan itself, a table of nodes or a report",
    addPlansOptions,
  )
    .addOption(
      new Option("--to <kind>", "what to write")
        .choices(["onnx", ...PLAN_EXPORTS, ...COMPARISON_EXPORTS])
        .makeOptionMandatory(),
    )
    .option("--observed <[name=]file>", "for a report: outputs from your own device", repeated)
    .option("--labels <file>", "for a report: the right class of each sample")
    .requiredOption("-o, --output <file>", "the file to write")
    .action(perform(async () => (await import("./commands/export.ts")).exportFile));

  addModelCommand(program, "explain", "show each rounding on the way to one element", [
    addRunOptions,
    addGenerationOptions,
  ])
    .requiredOption("--node <name>", "the node that holds it")
    .option("--index <number>", "its row-major index", wholeNumberUpTo(Number.MAX_SAFE_INTEGER), 0)
    .action(perform(async () => (await import("./commands/explain.ts")).explain));

  addModelCommand(program, "convert", "save a model in another form", [addRunOptions])
    .addOption(
      new Option("--to <format>", "what to write")
        .choices(["artifact", "stablehlo", "tokens"])
        .makeOptionMandatory(),
    )
    .requiredOption("-o, --output <file>", "the file to write")
    .action(perform(async () => (await import("./commands/convert.ts")).convert));

  for (const command of program.commands) {
    command.option("--json", "print one JSON object, for programs");
  }
}
