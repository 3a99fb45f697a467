import { useCallback } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { Section } from "../bench/useShown.ts";
import type { Service, Spelling } from "../workers/service.ts";
import { elementsOf } from "../workers/slices.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import type { Listed } from "./rows.ts";

/** Rows are fetched in whole blocks, so that most scrolling needs no new text. */
const BLOCK = 128;

export interface Cell {
  readonly text: string | undefined;
  /** The decimal that it is judged against, if it is a decimal itself, and of another value. */
  readonly reference: string | undefined;
}

/** The elements from `from` up to `to` of one section, in every column. */
async function spellSection(
  core: Service,
  section: Section,
  spelling: Spelling,
  from: number,
  to: number,
) {
  const cut = (tensor: Tensor | undefined) => tensor && elementsOf(tensor, from, to);
  const isDecimal = spelling === "decimals" || spelling === "fullDecimals";
  const own = section.tensors.map((tensor, place) => ({
    tensor: cut(tensor),
    reference: cut(section.references[place]),
    // The reference has no error to show, so among ulps it keeps its decimals.
    spelling: place === 0 && spelling === "ulps" ? ("decimals" as const) : spelling,
  }));
  const references = isDecimal ? own.map(({ reference }) => ({ tensor: reference, spelling })) : [];
  const errors = isDecimal ? own.map((part) => ({ ...part, spelling: "ulps" as const })) : [];
  const texts = await core.spell([...own, ...references, ...errors]);
  // One value has fewer digits in a narrow format than in float64, and the last may be another.
  const unequal = references.map((_, place) =>
    texts[own.length + place]?.map((decimal, element) =>
      texts[2 * own.length + place]?.[element] === "0" ? undefined : decimal,
    ),
  );
  return { output: section.output, from, texts, references: unequal };
}

/**
 * Gives the cells of the rows from `first` to `last`, once the core has spelled them. After a
 * rerun the old texts stay for that moment, so that the table does not flicker under a slider.
 */
export function useCells(
  sections: readonly Section[],
  spelling: Spelling,
  first: number,
  last: number,
): (section: Section, column: number, element: number) => Cell {
  const start = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const end = (Math.floor(last / BLOCK) + 2) * BLOCK;
  const question = useCallback(
    async (core: Service) => {
      let offset = 0;
      const spelled = sections.flatMap((section) => {
        const count = elementCount(section.shape);
        const [from, to] = [Math.max(0, start - offset), Math.min(count, end - offset)];
        offset += count;
        return from < to ? [spellSection(core, section, spelling, from, to)] : [];
      });
      return { layout: layoutOf(sections, spelling), parts: await Promise.all(spelled) };
    },
    [sections, spelling, start, end],
  );
  const answer = useAnswer(question);
  const parts = answer?.layout === layoutOf(sections, spelling) ? answer.parts : [];
  return (section, column, element) => {
    const part = section.tensors[column] && parts.find(({ output }) => output === section.output);
    const index = element - (part?.from ?? 0);
    return { text: part?.texts[column]?.[index], reference: part?.references[column]?.[index] };
  };
}

/** While this stays the same, an old text is in the right row and column. */
function layoutOf(sections: readonly Listed[], spelling: Spelling): string {
  return JSON.stringify([
    spelling,
    sections.map(({ name, tensors, picked }) => [
      name,
      tensors.length,
      picked?.elements.slice(0, 8),
    ]),
  ]);
}
