// `npm run bench`. Node 20 cannot run TypeScript, so Vite loads the benchmark. The product is loaded
// by Node itself, as it is for a user.
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const { module } = await runnerImport(fileURLToPath(new URL("benchmark.ts", import.meta.url)));
const { createEngine } = await import(new URL("../../dist/api/index.js", import.meta.url).href);
await module.benchmark(createEngine, process.argv.slice(2));
