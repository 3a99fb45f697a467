import { Button } from "react-aria-components";
import { NEW_FORMULA } from "../state/starter.ts";
import type { Action } from "../state/workbench.ts";

/** The header's ways into formulas and lessons. */
export function Entrances({ onAction }: { readonly onAction: (action: Action) => void }) {
  return (
    <>
      <Button className="button" onPress={() => onAction({ type: "showIndex", isShown: true })}>
        Lessons
      </Button>
      <Button className="button" onPress={() => onAction({ type: "load", ...NEW_FORMULA })}>
        New formula
      </Button>
    </>
  );
}
