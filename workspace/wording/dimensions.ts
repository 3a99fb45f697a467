// The dimensions that a model leaves open.
import type { DeclaredInput, InputReport, ModelSummary } from "../../wasm/api/types.ts";

const USES_SHOWN = 3;

/** Whether the model was read far enough for its `declaredInputs` to count. */
export function knowsItsInputs({ status }: ModelSummary): boolean {
  return status === "valid" || status === "runnable";
}

function usesOf(inputs: readonly DeclaredInput[], name: string) {
  return inputs.flatMap(({ name: input, axes }) =>
    (axes ?? []).flatMap(({ dimension }, axis) => (dimension === name ? [{ input, axis }] : [])),
  );
}

/** Such as "axis 1 of input_ids, attention_mask; axis 2 of past". */
export function usesOfDimension(inputs: readonly DeclaredInput[], dimension: string): string {
  const uses = usesOf(inputs, dimension);
  const parts = [...new Set(uses.map(({ axis }) => axis))].map((place) => {
    const names = uses.filter(({ axis }) => axis === place).map(({ input }) => input);
    const more = names.length > USES_SHOWN ? ` and ${names.length - USES_SHOWN} more` : "";
    return `axis ${place} of ${names.slice(0, USES_SHOWN).join(", ")}${more}`;
  });
  return parts.join("; ");
}

/** Such as "float32 [batch, 3, 224, 224]". */
export function declaredType({ typeName, axes }: DeclaredInput): string {
  const sizes = axes?.map(({ size, dimension }) => size ?? dimension);
  return sizes ? `${typeName} [${sizes.join(", ")}]` : `${typeName} of any shape`;
}

/**
 * The sizes that were chosen, for a link to hold. Its reader takes any that it lacks as 1, so the
 * link shows the same bits however a later version would choose.
 */
export function chosenSizes({
  dimensions,
  assumedDimensions,
}: Pick<InputReport, "dimensions" | "assumedDimensions">): Record<string, number> {
  const chosen = dimensions.filter(
    ({ name, size }) => assumedDimensions.includes(name) && size !== 1,
  );
  return Object.fromEntries(chosen.map(({ name, size }) => [name, size]));
}
