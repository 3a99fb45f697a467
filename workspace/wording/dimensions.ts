// The dimensions that a model leaves open.
import type { DeclaredInput, InputReport } from "../../wasm/api/types.ts";

const USES_SHOWN = 3;

/** Such as "axis 1 of input_ids, axis 1 of attention_mask". */
export function usesOfDimension(inputs: readonly DeclaredInput[], dimension: string): string {
  const uses = inputs.flatMap(({ name, axes }) =>
    (axes ?? []).flatMap((axis, place) =>
      axis.dimension === dimension ? [`axis ${place} of ${name}`] : [],
    ),
  );
  const more = uses.length > USES_SHOWN ? ` and ${uses.length - USES_SHOWN} more` : "";
  return uses.slice(0, USES_SHOWN).join(", ") + more;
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
}: InputReport): Record<string, number> {
  const chosen = dimensions.filter(
    ({ name, size }) => assumedDimensions.includes(name) && size !== 1,
  );
  return Object.fromEntries(chosen.map(({ name, size }) => [name, size]));
}
