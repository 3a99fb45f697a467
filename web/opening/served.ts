// The work that Python's `show()` serves. It lies at the page's own address, so no other host is
// asked.
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { type Call, snapshotOfCall } from "../../workspace/sharing/calls.ts";
import { mapContents, type Snapshot } from "../../workspace/sharing/snapshot.ts";

/** Each file has its address in place of its bytes. */
interface ServedCall extends Call<string> {
  readonly isText: boolean;
  /** A place among the plans. */
  readonly selected: number;
}

async function fetchServed(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) {
    throw new ArgumentError("it is no longer served, or its files have changed. Call show() again");
  }
  return response;
}

/** It throws an `ArgumentError` with the reason why the work cannot be shown. */
export async function servedSnapshot(): Promise<Snapshot> {
  const call: ServedCall = await (await fetchServed("work")).json();
  const snapshot = await mapContents(snapshotOfCall(call), async ({ content }) =>
    (await fetchServed(content)).blob(),
  );
  return {
    ...snapshot,
    model: { ...snapshot.model, isBinary: !call.isText },
    formulaVersion: 2,
    // The reference is column 0.
    selection: { column: call.selected + 1 },
  };
}
