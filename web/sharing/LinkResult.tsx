import { type ReactNode, useCallback, useState } from "react";
import { isLocal, isWebAddress } from "../../workspace/sharing/addresses.ts";
import { LONGEST_SAFE_LINK } from "../../workspace/sharing/limits.ts";
import { remotesOf } from "../../workspace/sharing/remote.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { OWN_ADDRESS } from "../state/embedding.ts";
import { useTask } from "../ui/useTask.ts";
import { describeFailure } from "../workers/failures.ts";
import { Contents } from "./Contents.tsx";
import { CopyField } from "./CopyField.tsx";
import { linkFor, type Offer } from "./linking.ts";

interface LinkResultProps {
  readonly offer: Offer;
  readonly contents: readonly string[];
  /** What else to try, if the link cannot be made. */
  readonly children: ReactNode;
}

function frameFor(link: string): string {
  const url = new URL(link);
  url.search = "?embed";
  const source = url.href.replaceAll("&", "&amp;");
  return `<iframe src="${source}" title="ulpscope" width="100%" height="640"></iframe>`;
}

function LocalWarning({ onChange }: { readonly onChange: (base: string) => void }) {
  return (
    <div className="sheet-warning">
      <p>
        <strong>Only this machine can open a link to {location.host}.</strong> To publish the
        playground, run <code>npm run build</code> and put <code>dist/web</code> on any static host,
        such as GitHub Pages.
      </p>
      <label className="sheet-row">
        Link to a published copy
        <input
          type="url"
          placeholder="https://example.org/ulpscope/"
          onChange={(event) => onChange(event.target.value.trim())}
        />
      </label>
    </div>
  );
}

export function LinkResult({ offer, contents, children }: LinkResultProps) {
  const [typed, setTyped] = useState("");
  const result = useTask(useCallback(() => linkFor(offer, OWN_ADDRESS), [offer]));
  if (!result) {
    return <p className="muted">Making the link…</p>;
  }
  if ("error" in result) {
    return (
      <>
        <p role="alert">
          <strong>{describeFailure(result.error)}</strong>
        </p>
        {children}
      </>
    );
  }
  const link = new URL(new URL(result.value).hash, isWebAddress(typed) ? typed : OWN_ADDRESS).href;
  const holdsAll = remotesOf(offer.snapshot).length === 0;
  return (
    <>
      <CopyField label="Link" text={link} isPrimary />
      <p className="muted">
        {counted(link.length, "character")}.
        {holdsAll && " No server stores anything: it is all in the link."}
        {link.length > LONGEST_SAFE_LINK &&
          " Some chat and mail programs cut off a link this long, and a workspace file is safer there."}
      </p>
      {isLocal(OWN_ADDRESS) && <LocalWarning onChange={setTyped} />}
      <Contents holder="link" items={contents} />
      <details>
        <summary>Embed it in a page</summary>
        <CopyField label="Frame" text={frameFor(link)} />
      </details>
    </>
  );
}
