import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Failure } from "./failure.js";

/**
 * Starts a Node program that prints an address, uses that, and stops the program.
 * @template Result
 * @param {readonly string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 * @param {(url: string) => Promise<Result>} use
 */
export async function withServer(args, options, use) {
  const server = spawn(process.execPath, args, { ...options, stdio: ["pipe", "pipe", "inherit"] });
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /http:\/\/[\w.:]+\//.exec(line)?.[0];
      if (url) {
        return await use(url);
      }
    }
    throw new Failure(`${args.join(" ")} ended before it gave an address.`);
  } finally {
    server.kill();
  }
}
