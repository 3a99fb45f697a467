// `npm run bench`. Node 20 cannot run TypeScript, so Vite loads the benchmark. The product is loaded
// by Node itself, as it is for a user.
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runnerImport } from "vite";

// V8 optimises in the background, and a long loop of the peer's can stay unoptimised for many runs.
setFlagsFromString("--no-liftoff");

const { module } = await runnerImport(fileURLToPath(new URL("benchmark.ts", import.meta.url)));
const { createEngine } = await import(new URL("../../dist/api/index.js", import.meta.url).href);
await module.benchmark(createEngine, process.argv.slice(2));
