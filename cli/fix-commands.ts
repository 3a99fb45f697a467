// The commands that follow a diagnosis: finding a fix, taking it away, and cutting the fault out.
import { type Command, Option } from "commander";
import { COMPARISON_EXPORTS, PLAN_EXPORTS } from "../workspace/exporting/kinds.ts";
import type { Answer } from "./call/answer.ts";
import {
  addGenerationOptions,
  addMeasureOptions,
  addModelCommand,
  addPlansOptions,
  addRunOptions,
  repeated,
  wholeNumberUpTo,
} from "./options.ts";

export function defineFixCommands(
  program: Command,
  respond: (answer: Answer) => Promise<void>,
): void {
  const define = (name: string, description: string, addPlanOptions = addRunOptions) =>
    addModelCommand(program, name, description, [
      addPlanOptions,
      addGenerationOptions,
      addMeasureOptions,
    ]);

  define("tune", "find few nodes to keep in float32 so that a limit holds")
    .option("--budget <trials>", "the most sets to try", wholeNumberUpTo(2 ** 32 - 1), 1000)
    .option("-o, --output <file>", "write the fixed plan as JSON")
    .action(async (model, options) => {
      const { tune } = await import("./commands/tune.ts");
      await respond(await tune(model, options));
    });

  define("extract", "cut the nodes at fault out, with their data, as a model of its own")
    .option("--node <name>", "a node to cut out instead; it may be repeated", repeated)
    .option("--whole", "leave tensors whole, and not cut down to an element or a row")
    .requiredOption("-o, --output <file>", "the artifact to write")
    .action(async (model, options) => {
      const { extract } = await import("./commands/extract.ts");
      await respond(await extract(model, options));
    });

  define("export", "write a plan, a block list, a table of nodes or a report", addPlansOptions)
    .addOption(
      new Option("--to <kind>", "what to write")
        .choices([...PLAN_EXPORTS, ...COMPARISON_EXPORTS])
        .makeOptionMandatory(),
    )
    .requiredOption("-o, --output <file>", "the file to write")
    .action(async (model, options) => {
      const { exportFile } = await import("./commands/export.ts");
      await respond(await exportFile(model, options));
    });
}
