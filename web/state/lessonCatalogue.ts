// The built-in lessons. Import this lazily: it holds the text of them all.
/// <reference types="vite/client" />
import { parse } from "valibot";
import { type Lesson, LessonSchema } from "../../workspace/lessons/schema.ts";

export interface Entry {
  /** Links hold it, so it never changes. */
  readonly name: string;
  /** Such as "3a". */
  readonly number: string;
  readonly lesson: Lesson;
}

const FILES = import.meta.glob("../../lessons/*.json", { eager: true, import: "default" });

/** In order. A file is called NUMBER-NAME.json. */
export const CATALOGUE: readonly Entry[] = Object.keys(FILES)
  .toSorted()
  .map((path) => {
    const [, number = "", name = ""] = /\/0?(\w+)-([\w-]+)\.json$/.exec(path) ?? [];
    return { name, number, lesson: parse(LessonSchema, FILES[path]) };
  });

export function lessonNamed(name: string): Lesson | undefined {
  return CATALOGUE.find((entry) => entry.name === name)?.lesson;
}
