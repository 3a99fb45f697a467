import { useEffect, useState } from "react";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { Button } from "../ui/buttons.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { describeFailure } from "../workers/failures.ts";
import { advisor } from "./advisor.ts";
import { fetchModel, fileAt, type Transfer } from "./fetchModel.ts";

interface AddressDialogProps {
  readonly address: string;
  readonly onFiles: (files: readonly File[]) => void;
  readonly onClose: () => void;
}

/** A paste may be a slip of the hand, so nothing is asked of the host until the user agrees here. */
export function AddressDialog({ address, onFiles, onClose }: AddressDialogProps) {
  const [fetching, setFetching] = useState<AbortController | null>(null);
  const [transfer, setTransfer] = useState<Transfer | null>(null);
  const [complaint, setComplaint] = useState<string | null>(null);
  useEffect(() => () => fetching?.abort(), [fetching]);
  const url = fileAt(address);

  async function start() {
    const controller = new AbortController();
    const { signal } = controller;
    setFetching(controller);
    setComplaint(null);
    try {
      const files = await fetchModel(url, advisor, { signal, onProgress: setTransfer });
      signal.throwIfAborted();
      onClose();
      onFiles(files);
    } catch (error) {
      setComplaint(describeFailure(error));
      setFetching(null);
      setTransfer(null);
    }
  }

  return (
    <Sheet title={`Fetch from ${url.host}?`} onClose={onClose}>
      <p>
        <code>{url.href}</code>
      </p>
      <p className="muted">
        The host will see your request, but no cookies. A model's external data is fetched from the
        same folder. It then runs on this machine, like a file that you drop.
      </p>
      {complaint && (
        <p className="bad" role="alert">
          {complaint}
        </p>
      )}
      <div className="sheet-row">
        <Button isPrimary isPending={fetching !== null} onPress={start}>
          {fetching ? "Fetching…" : "Fetch and open"}
        </Button>
        <Button onPress={onClose}>Cancel</Button>
        {transfer && (
          <span className="muted">
            {transfer.name}: {sizeText(transfer.received)}
            {transfer.size >= transfer.received && ` of ${sizeText(transfer.size)}`}
          </span>
        )}
      </div>
    </Sheet>
  );
}
