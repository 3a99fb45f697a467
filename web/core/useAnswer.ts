import { useEffect, useState } from "react";
import type { Outcome } from "../../wasm/api/types.ts";
import { plainError } from "../../wasm/wording/model.ts";
import { describeCrash } from "./evaluate.ts";
import type { Service } from "./service.ts";
import { assistant, prober } from "./workers.ts";

type Question<Answer> = (core: Service) => Promise<Answer>;

/** The latest answer to a quick question, which is asked again whenever `question` changes. */
export function useAnswer<Answer>(question: Question<Answer>): Answer | null {
  const [answer, setAnswer] = useState<Answer | null>(null);

  useEffect(() => {
    let wanted = true;
    const ask = async (core: Service) => (wanted ? question(core) : null);
    assistant.call(ask).then((value) => wanted && setAnswer(value), reportError);
    return () => {
      wanted = false;
    };
  }, [question]);

  return answer;
}

/** For a question that runs the model. It gives null until this very question has its answer. */
export function useProbe<Result>(
  question: Question<Outcome<Result>> | null,
): Outcome<Result> | null {
  const [latest, setLatest] = useState<{ question: unknown; answer: Outcome<Result> } | null>(null);

  useEffect(() => {
    const controller = new AbortController();
    const settle = (answer: Outcome<Result>) =>
      controller.signal.aborted || setLatest({ question, answer });
    const fail = (error: unknown) =>
      settle({ ok: false, diagnostics: [plainError("crash", describeCrash(error))] });
    if (question) {
      prober.call(question, controller.signal).then(settle, fail);
    }
    return () => controller.abort();
  }, [question]);

  return latest?.question === question ? latest.answer : null;
}
