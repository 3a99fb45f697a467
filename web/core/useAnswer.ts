import { useEffect, useState } from "react";
import type { Service } from "./service.ts";
import { assistant } from "./workers.ts";

/** The latest answer to a quick question, which is asked again whenever `question` changes. */
export function useAnswer<Answer>(question: (core: Service) => Promise<Answer>): Answer | null {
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
