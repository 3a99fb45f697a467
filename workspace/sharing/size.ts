import type { Diagnostic } from "../../wasm/api/types.ts";
import { plainError } from "../wording/model.ts";
import { LARGEST_CONTENT } from "./limits.ts";
import { sizeText } from "./refusal.ts";

/** Why files of these sizes cannot be shared in any way. It is known before they are read. */
export function excessOf(sizes: readonly number[]): Diagnostic | null {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const most = LARGEST_CONTENT["workspace file"];
  if (total <= most) {
    return null;
  }
  const message = `the model's files hold ${sizeText(total)}, and at most ${sizeText(most)} can be shared`;
  const fix = "share its structure without the weights, an extract, or the plan";
  return { ...plainError("too-large-to-share", message), fix };
}
