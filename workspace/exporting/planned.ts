import type { Engine, Model, OutputChoice, RunOptions } from "../../wasm/api/types.ts";
import type { PlanExport } from "./kinds.ts";

/** The plan, or the model under it, as the text of a file. */
export function exportPlanned(
  engine: Engine,
  model: Model,
  to: PlanExport,
  options: RunOptions & OutputChoice & { readonly plan: string },
): ReturnType<Model["convert"]> {
  if (to !== "plan") {
    return model.convert({ ...options, to });
  }
  // A plan that names what the model lacks would only be refused later, when it is brought back.
  const checked = model.checkPlan({ ...options, findWarnings: false });
  const text = `${engine.parsePlan(options.plan, options.keep).json}\n`;
  return checked.ok ? { ok: true, text, diagnostics: [] } : checked;
}
