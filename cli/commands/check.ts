import type { Check, Model } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { usesOfDimension } from "../../workspace/wording/dimensions.ts";
import { MEANING_OF_VERIFIED, STATUS_NAMES, tally } from "../../workspace/wording/model.ts";
import type { Answer } from "../call/answer.ts";
import { accepted, openSubject, type SubjectOptions } from "../call/subject.ts";

function describeDimensions(model: Model, { dimensions }: Check): string[] {
  const lines = dimensions.map(({ name, size, assumed }) => {
    const setting = size === null ? name : `${name} = ${size}${assumed ? " (chosen)" : ""}`;
    return `  ${setting}: ${usesOfDimension(model.declaredInputs, name)}`;
  });
  return lines.length > 0 ? ["", "Dynamic dimensions, which --dim NAME=SIZE sets:", ...lines] : [];
}

function describeVerdict(path: string, model: Model, found: Check): string[] {
  const verdict = `${path}: ${STATUS_NAMES[found.status]}`;
  if (!found.passed) {
    return [`${verdict} (${tally(found.diagnostics)})`];
  }
  const facts = [`${counted(model.nodes.length, "node")} verified`, tally(found.diagnostics)];
  return [`${verdict} (${facts.filter(Boolean).join(", ")})`, MEANING_OF_VERIFIED];
}

export async function check(path: string, options: SubjectOptions): Promise<Answer> {
  const subject = await openSubject(path, options);
  const { files, model, given, plan, notes } = subject;
  const checked = accepted(model.check({ ...given, plan }), subject);
  const found = { ...checked, diagnostics: [...checked.diagnostics, ...notes] };
  return {
    ok: found.passed,
    about: { files, diagnostics: found.diagnostics },
    json: () => ({ status: found.status, dimensions: found.dimensions }),
    text: () => [
      ...describeVerdict(files[0]?.path ?? path, model, found),
      ...describeDimensions(model, found),
    ],
  };
}
