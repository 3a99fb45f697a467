import type { Work } from "../state/workbench.ts";
import type { Subject } from "./session.ts";

type Part = Exclude<keyof Subject, "source" | "generate"> | "text" | "recipe" | "inputRecipes";

export function subjectOf(work: Pick<Work, Part>): Subject {
  const { text: source, binary, drops, dimensions, choosesSizes, seed, scale, parameters } = work;
  const generate = [...(work.recipe ? [work.recipe] : []), ...(work.inputRecipes ?? [])];
  return { source, binary, drops, dimensions, choosesSizes, generate, seed, scale, parameters };
}
