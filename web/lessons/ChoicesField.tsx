import { useId } from "react";
import { Button } from "react-aria-components";
import { type Lesson, MOST_ITEMS } from "../../workspace/lessons/schema.ts";
import { withoutChoice } from "../state/drafts.ts";
import { SmallButton } from "../ui/buttons.tsx";

interface ChoicesFieldProps {
  readonly lesson: Lesson;
  readonly onChange: (lesson: Lesson) => void;
}

export function ChoicesField({ lesson, onChange }: ChoicesFieldProps) {
  const group = useId();
  const { choices, answer } = lesson;
  return (
    <fieldset>
      <legend>
        Choices{" "}
        <span className="muted">
          {choices.length > 0 ? "Mark the right one." : "With none, learners type a prediction."}
        </span>
      </legend>
      {[...choices.entries()].map(([place, choice]) => (
        <div key={place} className="row choice-field">
          <input
            type="radio"
            name={group}
            aria-label={`Choice ${place + 1} is right`}
            checked={place === answer}
            onChange={() => onChange({ ...lesson, answer: place })}
          />
          <input
            aria-label={`Choice ${place + 1}`}
            value={choice}
            onChange={({ target }) =>
              onChange({ ...lesson, choices: choices.with(place, target.value) })
            }
          />
          <Button
            className="icon-button"
            aria-label={`Remove choice ${place + 1}`}
            onPress={() => onChange(withoutChoice(lesson, place))}
          >
            ✕
          </Button>
        </div>
      ))}
      <SmallButton
        isDisabled={choices.length >= MOST_ITEMS}
        onPress={() => onChange({ ...lesson, choices: [...choices, ""] })}
      >
        + Add a choice
      </SmallButton>
    </fieldset>
  );
}
