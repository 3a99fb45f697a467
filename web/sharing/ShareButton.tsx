import { useState } from "react";
import { Button } from "../ui/buttons.tsx";
import { quietOnDemand } from "../ui/onDemand.tsx";
import type { ShareProps } from "./ShareDialog.tsx";

const ShareDialog = quietOnDemand(async () => (await import("./ShareDialog.tsx")).ShareDialog);

interface ShareButtonProps extends ShareProps {
  readonly label?: string;
  readonly isPrimary?: boolean;
}

export function ShareButton({ label = "Share", isPrimary, ...props }: ShareButtonProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button isPrimary={isPrimary} aria-haspopup="dialog" onPress={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && <ShareDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
