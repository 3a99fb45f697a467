import "./lessons.css";
import "./index.css";
import type { Bench } from "../bench/useBench.ts";
import { beginWriting, blankLesson } from "../state/drafts.ts";
import { CATALOGUE } from "../state/lessonCatalogue.ts";
import { NEW_FORMULA } from "../state/starter.ts";
import { Button } from "../ui/buttons.tsx";
import { LessonLink } from "./LessonLink.tsx";
import { Prose } from "./Prose.tsx";

export function LessonIndex({ bench }: { readonly bench: Bench }) {
  const { state, dispatch } = bench;
  const write = () => dispatch(beginWriting(blankLesson(NEW_FORMULA.work)));
  return (
    <section className="panel lesson-index" aria-label="Lessons">
      <div className="lesson-text">
        <h2>Lessons in mixed precision</h2>
        <p>
          Each is small enough to follow by hand. Predict what will happen, see it, and fix it.
          Every number is computed in your browser, bit for bit.
        </p>
        <div className="flow lesson-actions">
          <Button onPress={write}>Write your own</Button>
          <Button onPress={() => dispatch({ type: "showIndex", isShown: false })}>
            Back to {state.work.name}
          </Button>
        </div>
        <ul>
          {CATALOGUE.map(({ name, number, lesson }) => (
            <li key={name}>
              <LessonLink to={{ name, number, lesson }} onAction={dispatch}>
                {number}. {lesson.title}
              </LessonLink>
              <Prose text={lesson.question} lesson={lesson} step={0} />
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
