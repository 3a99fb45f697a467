import "./opening.css";
import { Button } from "react-aria-components";
import type { Opener } from "./useOpening.ts";

/** Says which files were left unopened. */
export function Complaints({ opener: { complaints, dismiss } }: { readonly opener: Opener }) {
  if (complaints.length === 0) {
    return null;
  }
  return (
    <div className="complaints" role="alert">
      <p>{complaints.join(" ")}</p>
      <Button className="button" onPress={dismiss}>
        Dismiss
      </Button>
    </div>
  );
}
