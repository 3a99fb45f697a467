import { type SubmitEvent, useId, useState } from "react";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import type { Study } from "../state/study.ts";
import { Button } from "../ui/buttons.tsx";
import { Prose } from "./Prose.tsx";

interface PredictionProps {
  readonly lesson: Lesson;
  readonly onReveal: (prediction: Study["prediction"]) => void;
}

/** A lesson with no choices takes the learner's own words. */
export function Prediction({ lesson, onReveal }: PredictionProps) {
  const group = useId();
  const [prediction, setPrediction] = useState<Study["prediction"]>(null);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    onReveal(prediction);
  }
  return (
    <form className="prediction" onSubmit={submit}>
      <fieldset>
        <legend>Your prediction</legend>
        {[...lesson.choices.entries()].map(([place, choice]) => (
          <label key={place} className="row choice">
            <input type="radio" name={group} onChange={() => setPrediction(place)} />
            <span>
              <Prose text={choice} lesson={lesson} step={0} isInline />
            </span>
          </label>
        ))}
        {lesson.choices.length === 0 && (
          <input
            aria-label="Your prediction"
            onChange={({ target }) => setPrediction(target.value.trim() || null)}
          />
        )}
      </fieldset>
      <div className="flow lesson-actions">
        <Button isPrimary type="submit" isDisabled={prediction === null}>
          Check my prediction
        </Button>
        <Button onPress={() => onReveal(null)}>Just show me</Button>
      </div>
    </form>
  );
}

/** How the prediction fared. */
export function Judgement({ study: { lesson, prediction } }: { readonly study: Study }) {
  const { choices, answer } = lesson;
  const choice = (place: number) => (
    <Prose text={choices[place] ?? ""} lesson={lesson} step={0} isInline />
  );
  const isJudged = answer !== undefined && typeof prediction === "number";
  const isRight = isJudged && prediction === answer;
  const heading = isRight ? "✓ As you predicted:" : `${isJudged ? "✕ " : ""}You predicted:`;
  return (
    <div className="judgement" data-right={isRight}>
      {prediction !== null && (
        <p>
          <strong>{heading}</strong>{" "}
          {typeof prediction === "number" ? choice(prediction) : prediction}
        </p>
      )}
      {answer !== undefined && !isRight && (
        <p>
          <strong>The answer:</strong> {choice(answer)}
        </p>
      )}
    </div>
  );
}
