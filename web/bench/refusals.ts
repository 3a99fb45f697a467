import type { Diagnostic, Refusal } from "../../wasm/api/types.ts";

export function diagnosticText({ message, fix }: Diagnostic): string {
  const sentence = message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, ".");
  return fix ? `${sentence} Fix: ${fix}.` : sentence;
}

export function refusalText({ diagnostics }: Refusal): string {
  return diagnostics.slice(0, 1).map(diagnosticText).join("");
}
