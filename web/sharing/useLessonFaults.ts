import { useMemo } from "react";
import type { Study } from "../state/study.ts";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";

/** What a writer must fix before a class gets the lesson. Null while it is being checked. */
export function useLessonFaults(study: Study | undefined): readonly string[] | null {
  const lesson = study?.isWriting || study?.isOwn ? study.lesson : null;
  const answer = useProbe(
    useMemo(
      () =>
        lesson &&
        (async (core: Service) => ({ ok: true as const, faults: await core.lessonFaults(lesson) })),
      [lesson],
    ),
  );
  if (!lesson) {
    return [];
  }
  return answer && (answer.ok ? answer.faults : answer.diagnostics.map(({ message }) => message));
}
