import { useCallback, useState } from "react";
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Section } from "../bench/useShown.ts";
import type { Service } from "../workers/service.ts";
import { elementsAt } from "../workers/slices.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import type { Listed } from "./rows.ts";

/** Of each tensor. */
const MOST_LISTED = 1000;

async function worstOf(core: Service, whole: Section, column: number): Promise<Listed> {
  const [tensor, reference] = [whole.tensors[column], whole.references[column]];
  if (!tensor || !reference) {
    return whole;
  }
  const elements = await core.worstElements(tensor, reference, "absolute", MOST_LISTED);
  // A column with parameters of its own may have other elements.
  const pick = (tensors: Section["tensors"]) =>
    tensors.map((each) =>
      each && elementCount(each.shape) === elementCount(tensor.shape)
        ? elementsAt(each, elements)
        : undefined,
    );
  return {
    ...whole,
    shape: [elements.length],
    tensors: pick(whole.tensors),
    references: pick(whole.references),
    picked: { elements, from: { ...whole, shape: tensor.shape } },
  };
}

/** The order stays that of the column which was selected, so that a click moves no row. */
export function useWorstFirst({ shown: { sections }, views, active, isHidden }: Bench) {
  const [key, setKey] = useState<string | null>(null);
  const view = isHidden ? undefined : views.find((each) => each.key === key);
  const column = view?.place;
  const listed = useAnswer(
    useCallback(
      async (core: Service) =>
        column === undefined
          ? null
          : Promise.all(sections.map((one) => worstOf(core, one, column))),
      [sections, column],
    ),
  );
  const judged = [active, ...views].find((each) => each && each.kind !== "reference");
  return {
    sections: view ? listed : null,
    /** The column whose errors decide the order. */
    view,
    toggle: judged && !isHidden ? () => setKey(view ? null : judged.key) : null,
  };
}
