import "./lessons.css";
import "./form.css";
import type { ReactNode } from "react";
import { useId } from "react";
import { writeLesson } from "../../workspace/lessons/files.ts";
import { paragraphsOf, quotesOf } from "../../workspace/lessons/markup.ts";
import { type Lesson, MOST_CHARACTERS, MOST_ITEMS } from "../../workspace/lessons/schema.ts";
import type { Bench } from "../bench/useBench.ts";
import { withoutStep } from "../state/drafts.ts";
import { PANEL_TITLES } from "../state/panels.ts";
import { NO_PROGRESS, OPTIONAL_PANELS, type Study } from "../state/study.ts";
import type { Panel } from "../state/workbench.ts";
import { Button, SmallButton } from "../ui/buttons.tsx";
import { Segments } from "../ui/Segments.tsx";
import { saveFile } from "../ui/saveFile.ts";
import { ChangeList } from "./ChangeList.tsx";
import { ChoicesField } from "./ChoicesField.tsx";
import { Prose } from "./Prose.tsx";
import { useUndo } from "./useUndo.ts";

interface TextFieldProps {
  readonly label: string;
  readonly text: string;
  readonly lesson: Lesson;
  /** The step from which it quotes values. */
  readonly step: number;
  readonly onChange: (text: string) => void;
}

function TextField({ label, text, lesson, step, onChange }: TextFieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        value={text}
        maxLength={MOST_CHARACTERS}
        onChange={({ target }) => onChange(target.value)}
      />
      {quotesOf(paragraphsOf(text)).length > 0 && (
        <div className="preview">
          <Prose text={text} lesson={lesson} step={step} />
        </div>
      )}
    </div>
  );
}

interface StepsProps {
  readonly bench: Bench;
  readonly study: Study;
  readonly onChange: (lesson: Lesson, step?: number) => void;
}

/** The workbench edits the formula, sliders and columns of whichever step is chosen here. */
function Steps({ bench, study: { lesson, step }, onChange }: StepsProps) {
  const { fixes } = lesson;
  const fix = fixes[step - 1];
  const titles = Object.fromEntries(["Start", ...fixes.map((_, at) => `Fix ${at + 1}`)].entries());
  const change = (part: "advice" | "result") => (text: string) =>
    onChange(
      fix
        ? { ...lesson, fixes: fixes.with(step - 1, { ...fix, [part]: text }) }
        : { ...lesson, result: text },
    );
  const add = () =>
    onChange({ ...lesson, fixes: [...fixes, { advice: "", result: "" }] }, fixes.length + 1);
  const example = `{${bench.report?.outputNames[0] ?? "s"} in ${bench.views[1]?.title ?? "float16"}}`;
  return (
    <fieldset className="steps-field">
      <legend>Steps</legend>
      <div className="flow lesson-actions">
        <Segments
          label="The step on the workbench"
          titles={titles}
          chosen={String(step)}
          onChoose={(chosen) => onChange(lesson, Number(chosen))}
        />
        <SmallButton isDisabled={fixes.length >= MOST_ITEMS} onPress={add}>
          + Add a fix
        </SmallButton>
      </div>
      {fix && (
        <>
          <p className="muted">Make the fix in the formula, the sliders or the columns.</p>
          <ChangeList lesson={lesson} step={step} />
          <TextField
            label="What to do"
            text={fix.advice}
            lesson={lesson}
            step={step - 1}
            onChange={change("advice")}
          />
        </>
      )}
      <TextField
        label="What the result shows"
        text={(fix ?? lesson).result}
        lesson={lesson}
        step={step}
        onChange={change("result")}
      />
      <p className="muted">
        Write <code>{example}</code> to quote a value.
      </p>
      {fix && (
        <SmallButton onPress={() => onChange(withoutStep(lesson, step), step - 1)}>
          Remove this fix
        </SmallButton>
      )}
    </fieldset>
  );
}

interface LessonFormProps {
  readonly bench: Bench;
  readonly study: Study;
  /** The button that makes its link. */
  readonly share: ReactNode;
}

export function LessonForm({ bench, study, share }: LessonFormProps) {
  const { dispatch } = bench;
  const { lesson } = study;
  const titleId = useId();
  const change = (changed: Lesson, step = study.step) =>
    dispatch({ type: "goToStep", step, study: { ...study, lesson: changed } });
  const { undo, redo } = useUndo(bench.state.work.id, study, change);
  const tryOut = () =>
    dispatch({ type: "goToStep", step: 0, study: { ...study, ...NO_PROGRESS, isOwn: true } });
  const save = () => saveFile(`${lesson.title || "lesson"}.json`, writeLesson(lesson));
  function togglePanel(panel: Panel) {
    const { putAway } = bench.state.view;
    const others = putAway.filter((other) => other !== panel);
    bench.setView({ putAway: bench.shows(panel) ? [...others, panel] : others });
  }

  return (
    <div className="lesson-text lesson-form">
      <div className="flow lesson-actions">
        <h2>Write a lesson</h2>
        <SmallButton isDisabled={!undo} onPress={undo}>
          Undo
        </SmallButton>
        <SmallButton isDisabled={!redo} onPress={redo}>
          Redo
        </SmallButton>
      </div>
      <div className="field">
        <label htmlFor={titleId}>Title</label>
        <input
          id={titleId}
          value={lesson.title}
          maxLength={MOST_CHARACTERS}
          onChange={({ target }) => change({ ...lesson, title: target.value })}
        />
      </div>
      <TextField
        label="Question"
        text={lesson.question}
        lesson={lesson}
        step={0}
        onChange={(question) => change({ ...lesson, question })}
      />
      <ChoicesField lesson={lesson} onChange={change} />
      <Steps bench={bench} study={study} onChange={change} />
      <TextField
        label="Why it happens"
        text={lesson.reason}
        lesson={lesson}
        step={lesson.fixes.length}
        onChange={(reason) => change({ ...lesson, reason })}
      />
      <details>
        <summary>Panels that learners see</summary>
        {OPTIONAL_PANELS.map((panel) => (
          <label key={panel} className="row panel-choice">
            <input
              type="checkbox"
              checked={lesson.panels.includes(panel)}
              onChange={() => togglePanel(panel)}
            />
            {PANEL_TITLES[panel]}
          </label>
        ))}
      </details>
      <div className="flow lesson-actions lesson-footer">
        {share}
        <Button onPress={tryOut}>Try it</Button>
        <Button onPress={save}>Save as a file</Button>
      </div>
    </div>
  );
}
