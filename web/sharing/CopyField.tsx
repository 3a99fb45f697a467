import { useRef } from "react";
import { CopyButton } from "../ui/CopyButton.tsx";

interface CopyFieldProps {
  readonly label: string;
  readonly text: string;
  readonly isPrimary?: boolean;
}

export function CopyField({ label, text, isPrimary }: CopyFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  return (
    <div className="sheet-row">
      <input
        ref={field}
        aria-label={label}
        readOnly
        value={text}
        onFocus={(event) => event.target.select()}
      />
      <CopyButton
        label={`Copy ${label.toLowerCase()}`}
        text={text}
        isPrimary={isPrimary}
        field={field}
      />
    </div>
  );
}
