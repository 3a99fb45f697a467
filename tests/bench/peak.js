// For `node --import`: writes what the process took, with all its threads, to descriptor 3.
import fs from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  process.on("exit", () => {
    const peakBytes = 1024 * process.resourceUsage().maxRSS;
    fs.writeSync(3, JSON.stringify({ seconds: process.uptime(), peakBytes }));
  });
}
