import type { ComponentProps, MouseEvent } from "react";
import { fragmentOf } from "../../workspace/sharing/addresses.ts";
import type { Entry } from "../state/lessonCatalogue.ts";
import type { Action } from "../state/workbench.ts";

interface LessonLinkProps extends ComponentProps<"a"> {
  /** Null stands for the index. */
  readonly to: Entry | null;
  readonly onAction: (action: Action) => void;
}

/** Its address opens a lesson at the question, but a plain click goes to where it was left. */
export function LessonLink({ to, onAction, ...props }: LessonLinkProps) {
  function follow(event: MouseEvent) {
    if (!(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      onAction(to ? { type: "resumeLesson", ...to } : { type: "showIndex", isShown: true });
    }
  }
  const href = fragmentOf(to ? { to: "lesson", name: to.name } : { to: "index" });
  return <a {...props} href={href} onClick={follow} />;
}
