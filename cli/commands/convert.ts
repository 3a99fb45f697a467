import type { ConvertOptions } from "../../wasm/api/types.ts";
import type { Answer } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { accepted, openSubject, type SubjectOptions } from "../call/subject.ts";

interface ConvertCommandOptions extends SubjectOptions {
  readonly to: ConvertOptions["to"];
  readonly output: string;
}

export async function convert(path: string, options: ConvertCommandOptions): Promise<Answer> {
  const { to, output } = options;
  const subject = await openSubject(path, options);
  const { files, model, given, plan } = subject;
  const { text } = accepted(model.convert({ ...given, to, plan }), subject);
  await writeWhole(output, text);
  return {
    ok: true,
    about: { files, diagnostics: model.diagnostics },
    json: () => ({ plan, output }),
    text: () => [`Wrote ${output} (${to}, plan ${plan})`],
  };
}
