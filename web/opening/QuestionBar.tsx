import "./opening.css";
import { Button } from "react-aria-components";
import type { Opener } from "./useOpening.ts";

/** Asks what to do with something that was dropped or pasted. */
export function QuestionBar({ opener }: { readonly opener: Opener }) {
  const { question } = opener;
  if (!question) {
    return null;
  }
  return (
    <div className="complaints question" role="alert">
      <p>{question.text}</p>
      {question.answers.map(({ title, actions }) => (
        <Button key={title} className="button" onPress={() => opener.answer(actions)}>
          {title}
        </Button>
      ))}
      <Button className="button" onPress={() => opener.answer([])}>
        Dismiss
      </Button>
    </div>
  );
}
