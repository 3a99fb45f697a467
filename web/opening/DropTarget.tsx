import "./opening.css";
import { useEffect, useState } from "react";

interface DropTargetProps {
  readonly onFiles: (files: readonly File[]) => void;
}

/** Makes the whole window take files. */
export function DropTarget({ onFiles }: DropTargetProps) {
  // Each element that a drag crosses reports an entry and an exit, so they are counted.
  const [depth, setDepth] = useState(0);

  useEffect(() => {
    const controller = new AbortController();
    function listen(
      type: `drag${"enter" | "leave" | "over"}` | "drop",
      act?: (files: File[]) => void,
    ) {
      const handle = (event: DragEvent) => {
        if (event.dataTransfer?.types.includes("Files")) {
          // Otherwise the browser would leave the page, or the editor would paste the file.
          event.preventDefault();
          event.stopPropagation();
          act?.([...event.dataTransfer.files]);
        }
      };
      window.addEventListener(type, handle, { capture: true, signal: controller.signal });
    }
    listen("dragenter", () => setDepth((count) => count + 1));
    listen("dragleave", () => setDepth((count) => Math.max(0, count - 1)));
    listen("dragover");
    listen("drop", (files) => {
      setDepth(0);
      onFiles(files);
    });
    return () => controller.abort();
  }, [onFiles]);

  return (
    <div className="drop-target" hidden={depth === 0}>
      <strong>Drop a model, its inputs, or both</strong>
      ONNX, StableHLO or an artifact. Nothing leaves this machine.
    </div>
  );
}
