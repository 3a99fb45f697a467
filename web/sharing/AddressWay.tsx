import { type SubmitEvent, useState } from "react";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { asHosted, atAddresses } from "../../workspace/sharing/remote.ts";
import { filesOf, type PartialSnapshot, type Snapshot } from "../../workspace/sharing/snapshot.ts";
import { Button } from "../ui/buttons.tsx";
import { saveFile } from "../ui/saveFile.ts";
import { describeFailure } from "../workers/failures.ts";
import { describeContents } from "./describing.ts";
import { LinkResult } from "./LinkResult.tsx";

type Stage =
  | { readonly is: "typing" | "checking" }
  | { readonly is: "refused"; readonly complaint: string }
  | { readonly is: "ready"; readonly snapshot: PartialSnapshot };

interface AddressWayProps {
  readonly snapshot: Snapshot;
  /** A host may have these in place of the stripped files. */
  readonly originals: readonly Blob[];
}

export function AddressWay({ snapshot, originals }: AddressWayProps) {
  const [stage, setStage] = useState<Stage>({ is: "typing" });
  const files = filesOf(snapshot).map((file, place) => ({ ...file, place }));

  /** Each file is fetched now, so that the sender, and not the reader, meets a wrong address. */
  async function check(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const urls = new FormData(event.currentTarget).getAll("url").map((url) => String(url).trim());
    setStage({ is: "checking" });
    try {
      const partial = await atAddresses(await asHosted(snapshot, originals, urls), urls);
      setStage({ is: "ready", snapshot: partial });
    } catch (error) {
      setStage({ is: "refused", complaint: describeFailure(error) });
    }
  }

  return (
    <>
      <p>
        Put the large files on a host of your own, and the link holds their addresses and hashes.
        Whoever opens it is asked before they are fetched. A file with no address goes in the link.
        A copy saved here lacks the exporter's notes and whatever the model does not use.
      </p>
      <form onSubmit={check} onChange={() => setStage({ is: "typing" })}>
        {files.map(({ name, content, place }) => (
          <div key={place} className="sheet-row">
            <label>
              {name}, {sizeText(content.size)}
              <input
                name="url"
                type="url"
                placeholder="https://"
                readOnly={stage.is === "checking"}
              />
            </label>
            <Button aria-label={`Save a copy of ${name}`} onPress={() => saveFile(name, content)}>
              Save a copy
            </Button>
          </div>
        ))}
        <Button type="submit" isPending={stage.is === "checking"}>
          {stage.is === "checking" ? "Fetching…" : "Check and make the link"}
        </Button>
      </form>
      {stage.is === "refused" && (
        <p className="bad" role="alert">
          {stage.complaint}
        </p>
      )}
      {stage.is === "ready" && (
        <LinkResult offer={stage} contents={describeContents(stage.snapshot)}>
          <p>Give the other large files an address too.</p>
        </LinkResult>
      )}
    </>
  );
}
