import { useCallback } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../wasm/wording/shapes.ts";
import type { Service } from "../core/service.ts";
import { useAnswer } from "../core/useAnswer.ts";
import type { Notation } from "../state/workbench.ts";

/** Rows are fetched in whole blocks, so that most scrolling needs no new text. */
const BLOCK = 128;

/** A copy, because posting a view would send all of the buffer behind it. */
function elementsOf({ dtype, shape, data }: Tensor, start: number, end: number): Tensor {
  const wordBytes = data.length / Math.max(1, elementCount(shape));
  const part = data.slice(start * wordBytes, end * wordBytes);
  return { dtype, shape: [wordBytes === 0 ? 0 : part.length / wordBytes], data: part };
}

/** Gives an element's text, for elements from `first` to `last`, once the core has spelled it. */
export function useCells(
  tensors: readonly Tensor[],
  notation: Notation,
  first: number,
  last: number,
): (tensor: Tensor, index: number) => string | undefined {
  const start = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const end = (Math.floor(last / BLOCK) + 2) * BLOCK;
  const question = useCallback(
    async (core: Service) => {
      const parts = tensors.map((tensor) => elementsOf(tensor, start, end));
      return { tensors, notation, start, texts: await core.spell(parts, notation) };
    },
    [tensors, notation, start, end],
  );
  const answer = useAnswer(question);
  return (tensor, index) =>
    answer?.notation === notation
      ? answer.texts[answer.tensors.indexOf(tensor)]?.[index - answer.start]
      : undefined;
}
