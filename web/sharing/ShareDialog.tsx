import { useMemo, useState } from "react";
import type { Column } from "../state/columns.ts";
import { snapshotOf } from "../state/snapshots.ts";
import { hasStrayed } from "../state/study.ts";
import { type Loaded, lessonStart } from "../state/workbench.ts";
import { Button } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import type { Subject } from "../workers/session.ts";
import { AddressWay } from "./AddressWay.tsx";
import { describeContents, refusalText } from "./describing.ts";
import { LinkResult } from "./LinkResult.tsx";
import { StructureWay } from "./StructureWay.tsx";
import { useLessonFaults } from "./useLessonFaults.ts";
import { useStripped } from "./useStripped.ts";
import { WorkspaceWay } from "./WorkspaceWay.tsx";

export interface ShareProps {
  readonly state: Loaded;
  /** Those that the work has while it has chosen none. Null until the model has been checked. */
  readonly defaultColumns?: readonly Column[] | null;
  /** With it, the structure can be shared without the weights. */
  readonly subject?: Subject;
}

const WAYS = {
  link: "Link",
  workspace: "Workspace",
  structure: "Structure only",
  address: "Your host",
};
type Way = keyof typeof WAYS;

const OTHER_WAYS: readonly (readonly [Way, string])[] = [
  ["workspace", "is a file that holds the whole work, and gives the same bits."],
  ["structure", "leaves the weights and the inputs out."],
  ["address", "links to the model at an address of yours."],
];

/** Someone who has only followed a lesson, or who is writing it, means to share the lesson. */
function isLessonMeant({ work }: Loaded): boolean {
  return work.study !== undefined && !hasStrayed(work);
}

export function ShareDialog(props: ShareProps & { readonly onClose: () => void }) {
  const { defaultColumns, subject, onClose } = props;
  // Nothing can change it behind the dialog, though its owner may make it anew at each render.
  const [state] = useState(props.state);
  const [way, setWay] = useState<Way>("link");
  const [isFromStart, setFromStart] = useState(() => isLessonMeant(state));
  const { study } = state.work;

  const whole = useMemo(() => {
    const start = study && isFromStart ? lessonStart(study.name, study.lesson) : null;
    const lessonName = (start && study?.name) ?? undefined;
    return { snapshot: snapshotOf(start ?? state, defaultColumns ?? []), lessonName };
  }, [state, study, isFromStart, defaultColumns]);
  const stripped = useStripped(whole.snapshot, subject);
  const faults = useLessonFaults(isFromStart ? study : undefined);
  const isReady = faults?.length === 0;
  const offer = useMemo(
    () => (stripped?.ok && isReady ? { ...stripped, lessonName: whole.lessonName } : null),
    [stripped, isReady, whole],
  );

  if (state.work.columns === null && defaultColumns === null) {
    return (
      <Sheet title="Share" onClose={onClose}>
        <p className="muted">Checking the model…</p>
      </Sheet>
    );
  }
  const hasStructure = subject !== undefined && !study;
  const isOffered = ([name]: readonly [string, string]) => name !== "structure" || hasStructure;
  const titles = Object.fromEntries(Object.entries(WAYS).filter(isOffered)) as typeof WAYS;
  return (
    <Sheet title="Share" onClose={onClose}>
      <Segments label="How to share" titles={titles} chosen={way} onChoose={setWay} />
      {study && (
        <label>
          <input
            type="checkbox"
            checked={isFromStart}
            onChange={(event) => setFromStart(event.target.checked)}
          />{" "}
          Start the lesson at its question, with the results hidden
        </label>
      )}
      {faults && !isReady && (
        <div className="sheet-warning" role="alert">
          <strong>The lesson is not ready for a class.</strong>
          <ul>
            {faults.map((fault) => (
              <li key={fault}>{fault}</li>
            ))}
          </ul>
          To share it as a draft, clear the box above.
        </div>
      )}
      {way !== "structure" && !stripped && <p className="muted">Taking out what is not needed…</p>}
      {way !== "structure" && stripped?.ok === false && <p role="alert">{refusalText(stripped)}</p>}
      {way === "link" && offer && (
        <LinkResult
          offer={offer}
          contents={
            offer.lessonName ? ["The lesson's name, and no more"] : describeContents(offer.snapshot)
          }
        >
          {OTHER_WAYS.filter(isOffered).map(([name, effect]) => (
            <p key={name} className="sheet-row">
              <Button onPress={() => setWay(name)}>{WAYS[name]}</Button>
              {effect}
            </p>
          ))}
        </LinkResult>
      )}
      {way === "workspace" && offer && <WorkspaceWay snapshot={offer.snapshot} />}
      {way === "structure" && subject && (
        <StructureWay snapshot={whole.snapshot} subject={subject} />
      )}
      {way === "address" && offer && (
        <AddressWay snapshot={offer.snapshot} originals={offer.originals} />
      )}
    </Sheet>
  );
}
