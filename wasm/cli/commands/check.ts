import { createEngine, type Model } from "../../api/index.ts";
import { counted } from "../../wording/counts.ts";
import { MEANING_OF_VERIFIED, STATUS_NAMES, tally } from "../../wording/model.ts";
import type { Answer } from "../answer.ts";
import { readSource } from "../files.ts";

function describeVerdict(path: string, { status, nodes, diagnostics }: Model): string[] {
  const verdict = `${path}: ${STATUS_NAMES[status]}`;
  if (status === "invalid") {
    return [`${verdict} (${tally(diagnostics)})`];
  }
  const facts = [`${counted(nodes.length, "node")} verified`, tally(diagnostics)];
  return [`${verdict} (${facts.filter(Boolean).join(", ")})`, MEANING_OF_VERIFIED];
}

export async function check(path: string): Promise<Answer> {
  const file = readSource(path);
  const model = (await createEngine()).load(file.bytes);
  return {
    ok: model.status !== "invalid",
    about: { file, diagnostics: model.diagnostics },
    json: () => ({ status: model.status }),
    text: () => describeVerdict(path, model),
  };
}
