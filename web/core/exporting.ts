// The part of a worker's service that makes files.
import type { ConvertOptions } from "../../wasm/api/types.ts";
import { refusingWrongCalls, type Session, type Subject } from "./session.ts";

export function exportingMethods(open: (subject: Subject) => Promise<Session>) {
  return {
    async convert(subject: Subject, to: ConvertOptions["to"]) {
      const { model, options } = await open(subject);
      return refusingWrongCalls(() => model.convert({ ...options, to }));
    },
  };
}
