#!/usr/bin/env node
import { execute } from "./program.ts";

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") {
    throw error;
  }
});

// Not `process.exit`, which would cut off output that is still on its way into a pipe.
process.exitCode = await execute(process.argv.slice(2));
