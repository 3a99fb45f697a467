import { useState } from "react";
import { describeExport, fileSize } from "../../workspace/wording/onnx-export.ts";
import { diagnosticText, refusalText } from "../bench/refusals.ts";
import { targetOf } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { Button } from "../ui/buttons.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { saveFile, withEnding } from "../ui/saveFile.ts";
import type { OnnxFiles } from "../workers/onnx-files.ts";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";

interface OnnxDialogProps {
  readonly bench: Bench;
  readonly onClose: () => void;
}

function Downloads({ written }: { readonly written: OnnxFiles }) {
  const [, weights] = written.files;
  return (
    <>
      {written.diagnostics.map(diagnosticText).map((text) => (
        <p key={text} className="sheet-warning">
          {text}
        </p>
      ))}
      {weights && (
        <p>
          Download both files into one folder. The model finds its weights by the name{" "}
          <code>{weights.name}</code>.
        </p>
      )}
      <div className="sheet-row">
        {written.files.map(({ name, content }) => (
          <Button key={name} isPrimary onPress={() => saveFile(name, content)}>
            Download {name} ({fileSize(content.size)})
          </Button>
        ))}
      </div>
    </>
  );
}

export function OnnxDialog({ bench, onClose }: OnnxDialogProps) {
  const [{ title, question }] = useState(() => {
    const target = targetOf(bench, bench.active);
    const name = withEnding(bench.state.work.name, "planned.onnx");
    return {
      title: bench.active?.title,
      question: target && ((core: Service) => core.exportOnnx(target, name)),
    };
  });
  const written = useProbe(question);
  return (
    <Sheet title="ONNX model" onClose={onClose}>
      <p className="muted">
        Your file under {title}, with its names, inputs and outputs as they were.
      </p>
      <p role="status">
        {written ? written.ok && describeExport(written) : "Writing it, and running it to confirm…"}
      </p>
      {written?.ok === false && <p role="alert">{refusalText(written)}</p>}
      {written?.ok && <Downloads written={written} />}
    </Sheet>
  );
}
