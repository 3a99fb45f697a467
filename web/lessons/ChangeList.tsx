import type { Lesson } from "../../workspace/lessons/schema.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";
import { changesBetween } from "./changes.ts";

/** What the fix that leads to `step` changes. */
export function ChangeList({ lesson, step }: { readonly lesson: Lesson; readonly step: number }) {
  const changes = changesBetween(setupAt(lesson, step - 1), setupAt(lesson, step));
  return (
    <ul className="changes" aria-label="What the fix changes">
      {[...changes.removed.entries()].map(([place, line]) => (
        <li key={place}>
          <del>− {line}</del>
        </li>
      ))}
      {[...changes.added.entries()].map(([place, line]) => (
        <li key={place}>
          <ins>+ {line}</ins>
        </li>
      ))}
      {changes.settings.map((setting) => (
        <li key={setting}>{setting}</li>
      ))}
    </ul>
  );
}
