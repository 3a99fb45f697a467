import { useMemo } from "react";
import { grouped } from "../../workspace/wording/counts.ts";
import { ProblemList } from "../bench/ProblemList.tsx";
import type { Bench } from "../bench/useBench.ts";
import { beginWriting, blankLesson } from "../state/drafts.ts";
import type { SourceForm } from "../state/workbench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import { LONGEST_SOURCE } from "../workers/listing.ts";
import type { Service } from "../workers/service.ts";
import type { Subject } from "../workers/session.ts";
import { useProbe } from "../workers/useAnswer.ts";
import { Editor } from "./Editor.tsx";

interface ConvertedProps {
  readonly subject: Subject;
  readonly form: Exclude<SourceForm, "original">;
}

function Converted({ subject, form }: ConvertedProps) {
  const converted = useProbe(
    useMemo(() => (core: Service) => core.convert(subject, form), [subject, form]),
  );
  if (!converted) {
    return <p className="prose muted">Converting…</p>;
  }
  if (!converted.ok) {
    return <ProblemList diagnostics={converted.diagnostics} />;
  }
  const { text } = converted;
  return (
    <>
      {text.length > LONGEST_SOURCE && (
        <p className="notice">
          These are the first {grouped(LONGEST_SOURCE)} characters. <code>ulpscope convert</code>{" "}
          writes all of them.
        </p>
      )}
      <Editor label="Converted model" text={text.slice(0, LONGEST_SOURCE)} />
    </>
  );
}

export function SourcePanel({ bench }: { readonly bench: Bench }) {
  const { state, evaluation, report, destination, dispatch } = bench;
  const { work, view } = state;
  const form = view.sourceForm;
  const isListed = work.binary !== undefined || work.text.length > LONGEST_SOURCE;
  const listing = isListed ? (report?.listing ?? "") : null;
  // Lines and columns mean nothing in a text that has changed since its check.
  const marks = evaluation?.subject.source === work.text ? report?.diagnostics : undefined;
  const original = isListed ? "Listing" : "File";
  const write = () => dispatch(beginWriting(blankLesson({ ...work, columns: bench.columns })));
  return (
    <>
      {!work.study && (
        <div className="toolbar">
          <Segments<SourceForm>
            label="View as"
            titles={{ original, artifact: "Artifact", stablehlo: "StableHLO", tokens: "Tokens" }}
            chosen={form}
            onChoose={(sourceForm) => bench.setView({ sourceForm })}
          />
          {bench.isFormula && <SmallButton onPress={write}>Write a lesson</SmallButton>}
        </div>
      )}
      <div className="stacked" hidden={form !== "original"}>
        <Editor
          key={listing ?? String(work.study?.isWriting)}
          label="Model source"
          text={listing ?? work.text}
          isFormula={bench.isFormula}
          diagnostics={marks}
          destination={view.tab === "source" ? destination : null}
          onEdit={isListed ? undefined : (text) => dispatch({ type: "edit", text })}
        />
      </div>
      {form !== "original" && evaluation && <Converted subject={evaluation.subject} form={form} />}
    </>
  );
}
