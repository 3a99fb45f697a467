import fs from "node:fs";
import { inRoot } from "../support/paths.js";
import { buildExamples } from "./models.js";

for (const [name, text] of Object.entries(buildExamples())) {
  fs.writeFileSync(inRoot(`examples/${name}`), text);
  console.log(`Wrote examples/${name}`);
}
