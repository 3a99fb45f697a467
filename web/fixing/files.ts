import type { Diagnostic, Refusal } from "../../wasm/api/types.ts";
import type { Work } from "../state/workbench.ts";

/** "model.onnx" and "plan.json" give "model.plan.json". */
export function fileName({ name }: Work, ending: string): string {
  return `${name.replace(/\.\w+$/, "")}.${ending}`;
}

export function diagnosticText({ message, fix }: Diagnostic): string {
  const sentence = message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, ".");
  return fix ? `${sentence} Fix: ${fix}.` : sentence;
}

export function refusalText({ diagnostics }: Refusal): string {
  return diagnostics.slice(0, 1).map(diagnosticText).join("");
}
