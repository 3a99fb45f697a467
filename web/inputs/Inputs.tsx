import { isRefused } from "../../workspace/wording/model.ts";
import "./inputs.css";
import { Button, FileTrigger } from "react-aria-components";
import type { InputSummary } from "../../wasm/api/types.ts";
import { findNode } from "../../workspace/wording/model.ts";
import { shapeText } from "../../workspace/wording/shapes.ts";
import { describeInputSource, madeUpInputs, mediaNotes } from "../bench/inputSource.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Attachment, Media } from "../state/workbench.ts";
import { onDemand } from "../ui/onDemand.tsx";
import type { Report } from "../workers/session.ts";
import { Dimensions } from "./Dimensions.tsx";
import { Generation } from "./Generation.tsx";
import { ScaleSlider } from "./ScaleSlider.tsx";

const MediaFields = onDemand(async () => (await import("./MediaFields.tsx")).MediaFields);

const ROLES = {
  data: "external data",
  reference: "the reference",
  "reference-data": "external data of the reference",
};

function describeOrigin({ source, detail }: InputSummary): string {
  return source === "random" ? `random: ${detail}` : (detail ?? "stored in the model");
}

function InputList({ report }: { readonly report: Report }) {
  return (
    <ul aria-label="Inputs">
      {report.inputs.map((name, index) => {
        const bound = report.prepared?.inputs[index];
        const { typeName, shape } = bound ?? findNode(report.nodes, name) ?? {};
        return (
          <li key={index}>
            {typeof name === "number" ? `node ${name}` : name}
            <code>
              {typeName} {shape && shapeText(shape)}
            </code>
            {bound && <span className="muted input-origin">{describeOrigin(bound)}</span>}
          </li>
        );
      })}
    </ul>
  );
}

function describeUse(
  { id, name, role }: Attachment,
  { inputFiles }: Report,
  media?: Media,
): string {
  if (role !== "tensors") {
    return ROLES[role];
  }
  const use = media?.made?.ids.includes(id) ? "as tensors" : "";
  return inputFiles.includes(name) ? use : "replaced by a later file";
}

interface InputsProps {
  readonly bench: Bench;
  readonly onFiles: (files: readonly File[]) => void;
  readonly onMedia: (change: Partial<Media>) => void;
}

export function Inputs({ bench, onFiles, onMedia }: InputsProps) {
  const { evaluation, dispatch } = bench;
  const { work } = bench.state;
  if (!evaluation) {
    return <p className="prose">The model has not been checked yet.</p>;
  }
  const { report } = evaluation;
  const files = work.drops.flat();
  if (report.inputs.length === 0 && files.length === 0) {
    const isInvalid = isRefused(report.status);
    return (
      <p className="prose">
        {isInvalid ? "No inputs could be read." : "The model takes no inputs."}
      </p>
    );
  }
  return (
    <div className="prose inputs">
      <h2>{describeInputSource(evaluation) ?? "Inputs"}</h2>
      <div className="input-actions">
        <FileTrigger allowsMultiple onSelect={(chosen) => onFiles([...(chosen ?? [])])}>
          <Button className="button">Choose files…</Button>
        </FileTrigger>
        <span className="muted">
          PNG, JPEG, WAV, tokenizer.json and lines of text, or .npy, .npz, .safetensors, .pb, JSON
          and CSV
        </span>
      </div>
      {work.media && (
        <MediaFields media={work.media} notes={mediaNotes(bench)} onChange={onMedia} />
      )}
      {files.length > 0 && (
        <ul aria-label="Files">
          {files.map((file) => (
            <li key={file.id}>
              <span>
                {file.name} <span className="muted">{describeUse(file, report, work.media)}</span>
              </span>
              <Button
                className="button"
                aria-label={`Remove ${file.name}`}
                onPress={() => dispatch({ type: "detach", ids: [file.id] })}
              >
                Remove
              </Button>
            </li>
          ))}
        </ul>
      )}
      <ScaleSlider bench={bench} />
      <Dimensions bench={bench} />
      {(madeUpInputs(evaluation).length > 0 || work.recipe) && <Generation bench={bench} />}
      <InputList report={report} />
    </div>
  );
}
