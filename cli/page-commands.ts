// The commands that lead to the playground.
import { type Command, Option } from "commander";
import type { Answer } from "./call/answer.ts";
import { LOOPBACK, USUAL_PORT } from "./call/usual-address.ts";
import {
  addGenerationOptions,
  addModelCommand,
  addPlansOptions,
  errorLimit,
  repeated,
  wholeNumberUpTo,
} from "./options.ts";

export function definePageCommands(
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

  addGenerationOptions(
    addPlansOptions(
      addModelCommand(program, "link", "print a link that opens a comparison, or a lesson"),
    ),
  )
    .option("--max-error <limit>", "the relative error that the columns are held to", errorLimit)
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
    .action(async (model, options) => {
      const { link } = await import("./commands/link.ts");
      await respond(await link(model, options));
    });
}
