import { useState } from "react";
import type { Snapshot } from "../../workspace/sharing/snapshot.ts";
import { writeWorkspace } from "../../workspace/sharing/workspaces.ts";
import { Button } from "../ui/buttons.tsx";
import { saveFile, withEnding } from "../ui/saveFile.ts";
import { describeFailure } from "../workers/failures.ts";
import { Contents } from "./Contents.tsx";
import { describeContents } from "./describing.ts";

export function SaveWorkspace({ snapshot }: { readonly snapshot: Snapshot }) {
  const [isPacking, setPacking] = useState(false);
  const [complaint, setComplaint] = useState<string | null>(null);

  async function save() {
    setPacking(true);
    try {
      saveFile(withEnding(snapshot.model.name, "ulpscope"), await writeWorkspace(snapshot));
    } catch (error) {
      setComplaint(describeFailure(error));
    }
    setPacking(false);
  }

  return (
    <div className="sheet-row">
      <Button isPrimary isPending={isPacking} onPress={save}>
        {isPacking ? "Packing…" : "Save workspace file"}
      </Button>
      {complaint && (
        <p className="bad" role="alert">
          {complaint}
        </p>
      )}
    </div>
  );
}

export function WorkspaceWay({ snapshot }: { readonly snapshot: Snapshot }) {
  return (
    <>
      <p>
        One file that holds the whole work. Whoever drops it on the playground sees the same bits.
      </p>
      <SaveWorkspace snapshot={snapshot} />
      <Contents holder="file" items={describeContents(snapshot)} />
    </>
  );
}
