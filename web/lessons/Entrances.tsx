import { NEW_FORMULA } from "../state/starter.ts";
import type { Action } from "../state/workbench.ts";
import { Button } from "../ui/buttons.tsx";

/** The header's ways into formulas and lessons. */
export function Entrances({ onAction }: { readonly onAction: (action: Action) => void }) {
  return (
    <>
      <Button onPress={() => onAction({ type: "showIndex", isShown: true })}>Lessons</Button>
      <Button onPress={() => onAction({ type: "load", ...NEW_FORMULA })}>New formula</Button>
    </>
  );
}
