import { useCallback } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { elementsOf } from "../common/formats.ts";
import type { Service } from "../core/service.ts";
import { useAnswer } from "../core/useAnswer.ts";
import type { Notation } from "../state/workbench.ts";

/** Rows are fetched in whole blocks, so that most scrolling needs no new text. */
const BLOCK = 128;

/** The reference has no error to show, so among ulps it keeps its decimals. */
async function spell(core: Service, parts: readonly Tensor[], notation: Notation) {
  const [reference, ...others] = parts;
  if (notation !== "ulps" || !reference) {
    return core.spell(parts, notation === "words" ? "words" : "decimals");
  }
  return [...(await core.spell([reference], "decimals")), ...(await core.ulps(others, reference))];
}

/** Gives an element's text, for elements from `first` to `last`, once the core has spelled it. */
export function useCells(
  columns: readonly (Tensor | undefined)[],
  notation: Notation,
  first: number,
  last: number,
): (tensor: Tensor, index: number) => string | undefined {
  const start = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const end = (Math.floor(last / BLOCK) + 2) * BLOCK;
  const question = useCallback(
    async (core: Service) => {
      const lacksReference = notation === "ulps" && !columns[0];
      const tensors = lacksReference ? [] : columns.filter((tensor) => tensor !== undefined);
      const parts = tensors.map((tensor) => elementsOf(tensor, start, end));
      return { tensors, notation, start, texts: await spell(core, parts, notation) };
    },
    [columns, notation, start, end],
  );
  const answer = useAnswer(question);
  return (tensor, index) =>
    answer?.notation === notation
      ? answer.texts[answer.tensors.indexOf(tensor)]?.[index - answer.start]
      : undefined;
}
