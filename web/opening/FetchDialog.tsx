import { useEffect, useState } from "react";
import { Button } from "react-aria-components";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { remotesOf } from "../../workspace/sharing/remote.ts";
import type { PartialSnapshot } from "../../workspace/sharing/snapshot.ts";
import type { Action } from "../state/workbench.ts";
import { Sheet } from "../ui/Sheet.tsx";
import { describeFailure } from "../workers/failures.ts";
import { advisor } from "./advisor.ts";
import { loadAction } from "./openRoute.ts";

interface FetchDialogProps {
  readonly snapshot: PartialSnapshot;
  readonly onAction: (action: Action) => void;
  readonly onClose: () => void;
}

/** Nothing is asked of another host until the user agrees here. */
export function FetchDialog({ snapshot, onAction, onClose }: FetchDialogProps) {
  const [fetching, setFetching] = useState<AbortController | null>(null);
  const [complaint, setComplaint] = useState<string | null>(null);
  useEffect(() => () => fetching?.abort(), [fetching]);

  async function start() {
    const controller = new AbortController();
    setFetching(controller);
    setComplaint(null);
    try {
      const action = await loadAction(snapshot, advisor, controller.signal);
      controller.signal.throwIfAborted();
      onAction(action);
      onClose();
    } catch (error) {
      setComplaint(describeFailure(error));
      setFetching(null);
    }
  }

  // As the browser reads them, so that no spelling can pass one host off as another.
  const remotes = remotesOf(snapshot).map(({ name, content }, place) => ({
    name,
    place,
    size: content.size,
    url: new URL(content.url),
  }));
  const hosts = [...new Set(remotes.map(({ url }) => url.host))].join(" and ");
  return (
    <Sheet title={`Fetch from ${hosts}?`} onClose={onClose}>
      <p>This link does not hold these files. It says where they are:</p>
      <ul className="sheet-list">
        {remotes.map(({ name, place, size, url }) => (
          <li key={place}>
            {name}, {sizeText(size)}, at <code>{url.href}</code>
          </li>
        ))}
      </ul>
      <p className="muted">
        The host will see your request, but no cookies. A file is opened only if its SHA-256 hash is
        the one in the link.
      </p>
      {complaint && (
        <p className="bad" role="alert">
          {complaint}
        </p>
      )}
      <div className="sheet-row">
        <Button className="button primary" isPending={fetching !== null} onPress={start}>
          {fetching ? "Fetching…" : "Fetch and open"}
        </Button>
        <Button className="button" onPress={onClose}>
          Cancel
        </Button>
      </div>
    </Sheet>
  );
}
