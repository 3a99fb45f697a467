import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import { type Column, columnOf } from "../state/columns.ts";
import { Segments } from "../ui/Segments.tsx";
import { describeCrash } from "../workers/failures.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { assistant } from "../workers/workers.ts";
import { BitStrip } from "./BitStrip.tsx";
import { FormatDesigner } from "./FormatDesigner.tsx";
import { PlanSettings } from "./PlanSettings.tsx";
import { baseOf, withBase } from "./spelling.ts";

interface PlanEditorProps {
  readonly initial: string;
  /** Whether this plan would make the twin of another column. */
  readonly isTaken: (column: Column) => boolean;
  readonly verb: string;
  readonly onDone: (column: Column) => void;
  /** Goes after the presets. */
  readonly children?: ReactNode;
}

const PAGES = { presets: "Presets", settings: "Settings", designer: "Custom format" };
const listCatalogue = (core: Service) => core.catalogue();

/** The settings and the designer both write the plan's spelling, which is all that is kept. */
export function PlanEditor({ initial, isTaken, verb, onDone, children }: PlanEditorProps) {
  const [text, setText] = useState(initial);
  const [page, setPage] = useState<keyof typeof PAGES>(initial ? "settings" : "presets");
  const [fault, setFault] = useState<string | null>(null);
  const { presets = [], formats = [] } = useAnswer(listCatalogue) ?? {};

  async function finish(spelling: string) {
    const parsed = await assistant.call((core) => core.parsePlan(spelling)).catch(describeCrash);
    if (typeof parsed === "string") {
      setFault(parsed);
    } else if (!parsed.ok) {
      setFault(parsed.diagnostics.map(({ message }) => message).join(" "));
    } else if (isTaken(columnOf(parsed.plan))) {
      setFault(`${columnOf(parsed.plan).plan} has a column already.`);
    } else {
      onDone(columnOf(parsed.plan));
    }
  }
  function submit(event: SubmitEvent) {
    event.preventDefault();
    finish(text.trim());
  }
  function edit(value: string) {
    setText(value);
    setFault(null);
  }

  return (
    <form onSubmit={submit} noValidate>
      <TextField className="typed-plan" value={text} onChange={edit} autoFocus>
        <Label>Plan</Label>
        <Input
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          placeholder="e5m6,saturate"
        />
        <Button className="button primary" type="submit">
          {verb}
        </Button>
      </TextField>
      <p role="alert" className="bad">
        {fault}
      </p>
      <Segments label="Ways to choose" titles={PAGES} chosen={page} onChoose={setPage} />
      {page === "presets" && (
        <>
          <ul aria-label="Presets">
            {presets
              .filter(({ plan }) => !isTaken(columnOf(plan)))
              .map(({ name, plan, description }) => (
                <li key={name}>
                  <Button className="preset" onPress={() => finish(plan)}>
                    <strong>{name}</strong> <span className="muted">{description}</span>
                  </Button>
                </li>
              ))}
          </ul>
          <p className="muted">One format for every operation, also inside sums</p>
          <ul aria-label="Formats" className="named-formats">
            {[{ name: "declared", format: null }, ...formats]
              .filter(({ name }) => !isTaken(columnOf(name)))
              .map(({ name, format }) => (
                <li key={name}>
                  <Button className="preset" onPress={() => finish(name)}>
                    {name} {format && <BitStrip format={format} />}
                  </Button>
                </li>
              ))}
          </ul>
          {children}
        </>
      )}
      {page === "settings" && (
        <PlanSettings text={text} formats={formats.map(({ name }) => name)} onChange={edit} />
      )}
      {page === "designer" && (
        <FormatDesigner base={baseOf(text)} onChange={(base) => edit(withBase(text, base))} />
      )}
    </form>
  );
}
