import { useMemo } from "react";
import { type Snapshot, structureOf } from "../../workspace/sharing/snapshot.ts";
import type { Service } from "../workers/service.ts";
import type { Subject } from "../workers/session.ts";
import { useProbe } from "../workers/useAnswer.ts";
import { describeContents } from "./describing.ts";
import { LinkResult } from "./LinkResult.tsx";
import { SaveWorkspace } from "./WorkspaceWay.tsx";

const KEPT = "Operators, shapes, types, and common constants such as 0.5 and an epsilon";

interface StructureWayProps {
  readonly snapshot: Snapshot;
  readonly subject: Subject;
}

export function StructureWay({ snapshot, subject }: StructureWayProps) {
  const tokens = useProbe(
    useMemo(() => (core: Service) => core.convert(subject, "tokens"), [subject]),
  );
  const offer = useMemo(
    () => (tokens?.ok ? { snapshot: structureOf(snapshot, tokens.text) } : null),
    [snapshot, tokens],
  );
  return (
    <>
      <p>
        The graph with no names, trained values or inputs, and the columns with no nodes set apart.
        It runs on random values, so its numbers will differ from yours.
      </p>
      {!tokens && <p className="muted">Taking the weights out…</p>}
      {tokens?.ok === false && <p role="alert">{tokens.diagnostics[0]?.message}</p>}
      {offer && (
        <LinkResult offer={offer} contents={describeContents(offer.snapshot, KEPT)}>
          <p>The structure alone can go in a workspace file.</p>
          <SaveWorkspace snapshot={offer.snapshot} />
        </LinkResult>
      )}
    </>
  );
}
