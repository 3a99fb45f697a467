#!/usr/bin/env node
import { failOnOutputError } from "./call/answer.ts";
import { execute } from "./program.ts";

process.stdout.on("error", failOnOutputError);
// There is nowhere left to say so, and the exit status still tells the outcome.
process.stderr.on("error", () => {});

// Not `process.exit`, which would cut off output that is still on its way into a pipe.
process.exitCode = await execute(process.argv.slice(2));
