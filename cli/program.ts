import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { deliver, deliverFailure } from "./call/answer.ts";
import { reserveOutput } from "./call/files.ts";
import { keepWithinCaps } from "./call/memory.ts";
import { defineCommands } from "./usage.ts";

const EXIT_STATUSES = `
Exit status: 0 for success, 1 when the model is refused or misses a limit that you gave, 2 for a usage error.`;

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
      keepWithinCaps();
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
