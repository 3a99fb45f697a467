import "./opening.css";
import { Button } from "react-aria-components";
import type { StorageStatus } from "../state/storage/useStorage.ts";

interface StorageWarningProps {
  readonly status: StorageStatus;
  readonly onDelete: () => void;
}

export function StorageWarning({ status, onDelete }: StorageWarningProps) {
  if (status !== "full" && status !== "failed") {
    return null;
  }
  return (
    <div className="complaints" role="alert">
      <p>
        <strong>
          {status === "full"
            ? "The browser's storage is full, so your latest work is not saved."
            : "This browser is not saving your work."}
        </strong>{" "}
        Share can save it as a workspace file.{" "}
        {status === "full" && "Deleting works makes room, at the latest once this tab is closed."}
      </p>
      {status === "full" && (
        <Button className="button" onPress={onDelete}>
          Rename or delete…
        </Button>
      )}
    </div>
  );
}
