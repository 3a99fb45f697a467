// The commands that lead to the playground.
import type { Command } from "commander";
import type { Answer } from "./answer.ts";
import { wholeNumberUpTo } from "./options.ts";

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
}
