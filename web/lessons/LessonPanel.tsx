import "./lessons.css";
import { type ReactNode, useEffect, useRef } from "react";
import type { Bench } from "../bench/useBench.ts";
import { beginWriting } from "../state/drafts.ts";
import { CATALOGUE } from "../state/lessonCatalogue.ts";
import { hasStrayed, NO_PROGRESS, type Study } from "../state/study.ts";
import { Button, SmallButton } from "../ui/buttons.tsx";
import { ChangeList } from "./ChangeList.tsx";
import { LessonLink } from "./LessonLink.tsx";
import { Judgement, Prediction } from "./Prediction.tsx";
import { Prose } from "./Prose.tsx";
import { useOwnFix } from "./useOwnFix.ts";

function Part({ heading, children }: { readonly heading: string; readonly children: ReactNode }) {
  return (
    <section className="lesson-part">
      <h3 tabIndex={-1}>{heading}</h3>
      {children}
    </section>
  );
}

function Navigation({
  place,
  onAction,
}: {
  readonly place: number;
  readonly onAction: Bench["dispatch"];
}) {
  const [previous, next] = [CATALOGUE[place - 1], CATALOGUE[place + 1]];
  return (
    <nav className="lesson-navigation" aria-label="Lessons">
      <LessonLink to={null} onAction={onAction}>
        All lessons
      </LessonLink>
      {previous && (
        <LessonLink to={previous} onAction={onAction}>
          ← Previous
        </LessonLink>
      )}
      {next && (
        <LessonLink to={next} onAction={onAction}>
          Next →
        </LessonLink>
      )}
    </nav>
  );
}

export function LessonPanel({ bench, study }: { readonly bench: Bench; readonly study: Study }) {
  const { dispatch, state } = bench;
  const { name, lesson, isRevealed, isOwn } = study;
  const { fixes } = lesson;
  const step = Math.min(study.step, fixes.length);
  const place = CATALOGUE.findIndex((entry) => entry.name === name);
  const next = place < 0 ? undefined : CATALOGUE[place + 1];
  const isFinished = isRevealed && step === fixes.length;

  useOwnFix(bench);

  // The button that was pressed goes away, so the focus moves on to what it brought.
  const article = useRef<HTMLElement>(null);
  const wantsFocus = useRef(false);
  useEffect(() => {
    if (wantsFocus.current) {
      wantsFocus.current = false;
      const heading = article.current?.querySelectorAll("h3")[isRevealed ? step + 1 : 0];
      heading?.focus({ preventScroll: true });
      // As much as fits of what follows it, such as the next fix, comes into view too.
      [...(article.current?.querySelectorAll(".lesson-part") ?? [])]
        .at(-1)
        ?.scrollIntoView({ block: "nearest" });
      heading?.parentElement?.scrollIntoView({ block: "nearest" });
    }
  });
  const act: Bench["dispatch"] = (action) => {
    wantsFocus.current = true;
    dispatch(action);
  };
  const goTo = (to: number) => act({ type: "goToStep", step: to });
  const restart = () => act({ type: "goToStep", step: 0, study: { ...study, ...NO_PROGRESS } });
  const edit = () =>
    dispatch(
      isOwn
        ? { type: "goToStep", step: 0, study: { ...study, isWriting: true } }
        : beginWriting(lesson),
    );

  function renderResult(text: string, at: number) {
    return (
      <>
        <Prose text={text} lesson={lesson} step={at} />
        {at < step && <SmallButton onPress={() => goTo(at)}>Go back to this</SmallButton>}
      </>
    );
  }

  return (
    <article ref={article} className="lesson-text">
      {place >= 0 && <Navigation place={place} onAction={dispatch} />}
      <h2>
        {place >= 0 && `${CATALOGUE[place]?.number}. `}
        {lesson.title}
      </h2>
      <Part heading="Question">
        <Prose text={lesson.question} lesson={lesson} step={0} />
        {!isRevealed && (
          <Prediction
            lesson={lesson}
            onReveal={(prediction) => act({ type: "reveal", prediction })}
          />
        )}
      </Part>
      {isRevealed && (
        <Part heading="Result">
          <Judgement study={study} />
          {renderResult(lesson.result, 0)}
        </Part>
      )}
      {[...fixes.slice(0, isRevealed ? step + 1 : 0).entries()].map(([index, fix]) => (
        <Part
          key={index}
          heading={fixes.length > 1 ? `Fix ${index + 1} of ${fixes.length}` : "Fix"}
        >
          <Prose text={fix.advice} lesson={lesson} step={index} />
          {index < step ? (
            renderResult(fix.result, index + 1)
          ) : (
            <>
              <ChangeList lesson={lesson} step={index + 1} />
              <div className="flow lesson-actions">
                <Button isPrimary onPress={() => goTo(index + 1)}>
                  Apply the fix
                </Button>
                <span className="muted">or make the change yourself</span>
              </div>
            </>
          )}
        </Part>
      ))}
      {isFinished && lesson.reason && (
        <Part heading="Why">
          <Prose text={lesson.reason} lesson={lesson} step={step} />
        </Part>
      )}
      {isFinished && next && (
        <LessonLink className="button primary" to={next} onAction={dispatch}>
          Next: {next.lesson.title}
        </LessonLink>
      )}
      {hasStrayed(state.work) && (
        <p className="strayed">
          The table shows your own changes, while the text quotes the lesson's run. If you go to
          another step, they are kept under Recent.{" "}
          <SmallButton onPress={() => goTo(step)}>Undo my changes</SmallButton>
        </p>
      )}
      <div className="flow lesson-actions lesson-footer">
        {isRevealed && <SmallButton onPress={restart}>Start again</SmallButton>}
        {(isRevealed || isOwn) && (
          <SmallButton onPress={edit}>{isOwn ? "Edit this lesson" : "Edit a copy"}</SmallButton>
        )}
      </div>
    </article>
  );
}
