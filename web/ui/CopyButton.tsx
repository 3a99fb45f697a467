import { type RefObject, useState } from "react";
import { Button } from "./buttons.tsx";

interface CopyButtonProps {
  readonly label: string;
  readonly text: string;
  readonly isPrimary?: boolean;
  /** Holds the whole text, for copying by hand. */
  readonly field?: RefObject<HTMLInputElement | null>;
}

export function CopyButton({ label, text, isPrimary, field }: CopyButtonProps) {
  const [last, setLast] = useState<{ text: string; outcome: string } | null>(null);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, outcome: "Copied" });
    } catch {
      // A page that is not served over https has no clipboard.
      field?.current?.select();
      setLast({ text, outcome: field ? "Press Ctrl+C" : "The browser refused to copy" });
    }
  }

  return (
    <>
      <Button isPrimary={isPrimary} onPress={copy}>
        {label}
      </Button>
      <span className="muted" role="status">
        {last?.text === text && last.outcome}
      </span>
    </>
  );
}
