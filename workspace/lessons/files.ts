import * as v from "valibot";
import { LESSON_FORMAT, type Lesson, LessonSchema } from "./schema.ts";

export type LessonReading =
  { readonly ok: true; readonly lesson: Lesson } | { readonly ok: false; readonly message: string };

const FORMAT_FIELD = /"format"\s*:\s*"(ulpscope\.lesson\.[^"]*)"/;

function describe(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (issue.type === "strict_object" && issue.expected === "never") {
    return `"${path}" is not a field of a lesson`;
  }
  return issue.input === undefined ? `"${path}" is missing` : `"${path}": ${issue.message}`;
}

/** Null if the text does not claim to be a lesson. A message reads on from the file's name. */
export function readLesson(text: string): LessonReading | null {
  const format = FORMAT_FIELD.exec(text)?.[1];
  if (format === undefined) {
    return null;
  }
  if (format !== LESSON_FORMAT) {
    return { ok: false, message: `is a lesson for a newer ulpscope (${format}).` };
  }
  let content: unknown;
  try {
    // Some editors begin a file with a byte order mark, which counts as white space here.
    content = JSON.parse(text.trimStart());
  } catch (error) {
    return { ok: false, message: `is a lesson, but not valid JSON: ${(error as Error).message}.` };
  }
  const parsed = v.safeParse(LessonSchema, content);
  return parsed.success
    ? { ok: true, lesson: parsed.output }
    : { ok: false, message: `is a lesson with a fault: ${describe(parsed.issues[0])}.` };
}

export function writeLesson(lesson: Lesson): string {
  const tidy = (key: string, value: unknown) => {
    if (key === "formula" && typeof value === "string") {
      return value.split("\n");
    }
    const isIdle = (key === "nodes" || key === "keep") && Array.isArray(value) && !value.length;
    return isIdle ? undefined : value;
  };
  return `${JSON.stringify(lesson, tidy, 2)}\n`;
}
