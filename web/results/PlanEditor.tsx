import { type ReactNode, type SubmitEvent, useCallback, useState } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import type { FormatFields, PlanChanges } from "../../wasm/api/types.ts";
import { type Column, columnOf } from "../state/columns.ts";
import { Segments } from "../ui/Segments.tsx";
import { describeCrash } from "../workers/failures.ts";
import type { Typed } from "../workers/plans.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { assistant } from "../workers/workers.ts";
import { BitStrip } from "./BitStrip.tsx";
import { DeviceList } from "./DeviceList.tsx";
import { FIRST_FIELDS, FormatDesigner } from "./FormatDesigner.tsx";
import { PlanSettings } from "./PlanSettings.tsx";

interface PlanEditorProps {
  readonly initial: string;
  /** Whether this plan would make the twin of another column. */
  readonly isTaken: (column: Column) => boolean;
  readonly verb: string;
  readonly onDone: (column: Column) => void;
  /** Goes after the presets. */
  readonly children?: ReactNode;
}

const PAGES = {
  presets: "Presets",
  devices: "Devices",
  settings: "Settings",
  designer: "Custom format",
};
const listCatalogue = (core: Service) => core.catalogue();

/** The settings and the designer both write the plan's spelling, which is all that is kept. */
export function PlanEditor({ initial, isTaken, verb, onDone, children }: PlanEditorProps) {
  const [typed, setTyped] = useState<Typed>({ text: initial });
  const [page, setPage] = useState<keyof typeof PAGES>(initial ? "settings" : "presets");
  const [fault, setFault] = useState<string | null>(null);
  const { presets = [], formats = [] } = useAnswer(listCatalogue) ?? {};
  const draft = useAnswer(useCallback((core: Service) => core.draft(typed), [typed]));
  const { changes, design } = typed;
  const text = draft && (changes || design) ? draft.text : typed.text;
  const base = draft?.settings.find(({ key }) => key === "base")?.value;

  async function finish(chosen: Typed) {
    const parse = async (core: Service) => core.parsePlan((await core.draft(chosen)).text.trim());
    const parsed = await assistant.call(parse).catch(describeCrash);
    if (typeof parsed === "string") {
      setFault(parsed);
    } else if (!parsed.ok) {
      setFault(parsed.diagnostics.map(({ message }) => message).join(" "));
    } else if (isTaken(parsed.parts)) {
      setFault(`${parsed.parts.plan} has a column already.`);
    } else {
      onDone(parsed.parts);
    }
  }
  function submit(event: SubmitEvent) {
    event.preventDefault();
    finish(typed);
  }
  function edit(changed: Typed) {
    setTyped(changed);
    setFault(null);
  }
  function change(setting: PlanChanges) {
    const kept = "base" in setting ? undefined : design;
    edit({ ...typed, changes: { ...changes, ...setting }, design: kept });
  }
  function redesign(fields: FormatFields) {
    const { base: _, ...others } = changes ?? {};
    edit({ ...typed, changes: others, design: fields });
  }
  function turnTo(next: keyof typeof PAGES) {
    setPage(next);
    if (next === "designer" && !design && !(changes?.base ?? typed.text)) {
      redesign(FIRST_FIELDS);
    }
  }

  return (
    <form onSubmit={submit} noValidate>
      <TextField
        className="typed-plan"
        value={text}
        onChange={(value) => edit({ text: value })}
        autoFocus
      >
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
      <Segments label="Ways to choose" titles={PAGES} chosen={page} onChoose={turnTo} />
      {page === "presets" && (
        <>
          <ul aria-label="Presets">
            {presets
              .filter(({ plan }) => !isTaken(columnOf(plan)))
              .map(({ name, plan, description }) => (
                <li key={name}>
                  <Button className="preset" onPress={() => finish({ text: plan })}>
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
                  <Button className="preset" onPress={() => finish({ text: name })}>
                    {name} {format && <BitStrip format={format} />}
                  </Button>
                </li>
              ))}
          </ul>
          {children}
        </>
      )}
      {page === "devices" && (
        <DeviceList
          isTaken={(plan) => isTaken(columnOf(plan))}
          onChoose={(plan) => finish({ text: plan })}
        />
      )}
      {page === "settings" && (
        <PlanSettings settings={draft?.settings ?? []} changes={changes} onChange={change} />
      )}
      {page === "designer" && base !== undefined && (
        <FormatDesigner base={base} typed={design} onChange={redesign} />
      )}
    </form>
  );
}
