import "./opening.css";
import { useEffect, useState } from "react";
import { filesIn } from "./folders.ts";

interface DropTargetProps {
  readonly onFiles: (files: Promise<readonly File[]>) => void;
  /** Null while there are no columns to put outputs beside. */
  readonly onObserved: ((files: readonly File[]) => void) | null;
}

/** Makes the whole window take files. */
export function DropTarget({ onFiles, onObserved }: DropTargetProps) {
  // Each element that a drag crosses reports an entry and an exit, so they are counted.
  const [depth, setDepth] = useState(0);

  useEffect(() => {
    const controller = new AbortController();
    function listen(
      type: `drag${"enter" | "leave" | "over"}` | "drop",
      act?: (transfer: DataTransfer, target: EventTarget | null) => void,
    ) {
      const handle = (event: DragEvent) => {
        if (event.dataTransfer?.types.includes("Files")) {
          // Otherwise the browser would leave the page, or the editor would paste the file.
          event.preventDefault();
          event.stopPropagation();
          act?.(event.dataTransfer, event.target);
        }
      };
      window.addEventListener(type, handle, { capture: true, signal: controller.signal });
    }
    listen("dragenter", () => setDepth((count) => count + 1));
    listen("dragleave", () => setDepth((count) => Math.max(0, count - 1)));
    listen("dragover");
    listen("drop", (transfer, target) => {
      const isObserved = target instanceof Element && target.closest(".drop-observed");
      setDepth(0);
      if (isObserved && onObserved) {
        onObserved([...transfer.files]);
      } else {
        onFiles(filesIn(transfer));
      }
    });
    return () => controller.abort();
  }, [onFiles, onObserved]);

  return (
    <div className="drop-target" hidden={depth === 0}>
      <strong>Drop a model, its inputs, or its whole folder</strong>
      ONNX, StableHLO, an artifact, a formula or a workspace file, with text, pictures, sound or
      tensors. Nothing leaves this machine.
      {onObserved && (
        <p className="drop-observed">
          Or drop outputs from your device here, to see them as a column
        </p>
      )}
    </div>
  );
}
