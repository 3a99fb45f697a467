import { counted } from "../../workspace/wording/counts.ts";
import type { Answer } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { accepted, openSubject, type SubjectOptions } from "../call/subject.ts";
import { describeInputLines } from "../report/run.ts";

interface CalibrateOptions extends SubjectOptions {
  readonly plan: string;
  readonly output: string;
}

export async function calibrate(path: string, options: CalibrateOptions): Promise<Answer> {
  const subject = await openSubject(path, { ...options, rewritesPlan: true });
  const { files, model, given, plan } = subject;
  const calibration = accepted(model.calibrate({ ...given, plan }), subject);
  const { json, parts, samples } = calibration;
  await writeWhole(options.output, `${json}\n`);
  const scales = counted(parts.ranges?.length ?? 0, "scale");
  return {
    ok: true,
    about: { files, diagnostics: [...model.runRemarks, ...calibration.diagnostics] },
    json: () => ({ plan: calibration.plan, ranges: parts.ranges, samples }),
    text: () => [
      `Plan:   ${parts.plan}`,
      ...describeInputLines(subject, calibration, 0),
      "",
      `Fixed ${scales} from ${counted(samples, "sample")}. Compare on other samples, to see what they clip.`,
      `Wrote ${options.output}`,
    ],
  };
}
