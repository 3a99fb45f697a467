import { useRef, useState } from "react";
import { Button } from "react-aria-components";

interface CopyFieldProps {
  readonly label: string;
  readonly text: string;
  readonly isPrimary?: boolean;
}

export function CopyField({ label, text, isPrimary }: CopyFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  const [last, setLast] = useState<{ text: string; outcome: string } | null>(null);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, outcome: "Copied" });
    } catch {
      // A page that is not served over https has no clipboard.
      field.current?.select();
      setLast({ text, outcome: "Press Ctrl+C" });
    }
  }

  return (
    <div className="share-row">
      <input
        ref={field}
        aria-label={label}
        readOnly
        value={text}
        onFocus={(event) => event.target.select()}
      />
      <Button className={isPrimary ? "button primary" : "button"} onPress={copy}>
        Copy {label.toLowerCase()}
      </Button>
      <span className="muted" role="status">
        {last?.text === text && last.outcome}
      </span>
    </div>
  );
}
