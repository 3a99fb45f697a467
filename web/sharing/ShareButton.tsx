import { useState } from "react";
import { Button } from "react-aria-components";
import { Boundary } from "../common/Boundary.tsx";
import { onDemand } from "../common/onDemand.ts";
import type { ShareProps } from "./ShareDialog.tsx";

const ShareDialog = onDemand(async () => (await import("./ShareDialog.tsx")).ShareDialog);

export function ShareButton({
  label = "Share",
  ...props
}: ShareProps & { readonly label?: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button className="button" aria-haspopup="dialog" onPress={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && (
        <Boundary isQuiet>
          <ShareDialog {...props} onClose={() => setOpen(false)} />
        </Boundary>
      )}
    </>
  );
}
