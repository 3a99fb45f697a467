import fs from "node:fs";
import path from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { isLocal, isWebAddress } from "../../workspace/sharing/addresses.ts";
import { strippedOf } from "../../workspace/sharing/contents.ts";
import { writeLink } from "../../workspace/sharing/links.ts";
import { SharingError } from "../../workspace/sharing/refusal.ts";
import { atAddresses } from "../../workspace/sharing/remote.ts";
import {
  filesOf,
  mapContents,
  originalsOf,
  type Snapshot,
} from "../../workspace/sharing/snapshot.ts";
import { bytesIn } from "../../workspace/sharing/streams.ts";
import { writeWorkspace } from "../../workspace/sharing/workspaces.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { type Answer, Refused } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { type SnapshotOptions, takeSnapshot } from "../call/snapshots.ts";

export interface LinkCommandOptions extends SnapshotOptions {
  readonly base: string;
  readonly url?: readonly string[];
  readonly workspace?: string;
}

const EXAMPLE_FOLDER = new URL("../../examples/", import.meta.url);

const OTHER_WAYS =
  "write a file with --workspace, leave the weights out with --structure, " +
  "or say where the large files lie with --url";

async function exampleText(name: string): Promise<string | undefined> {
  const isExample = fs.readdirSync(EXAMPLE_FOLDER).includes(name);
  return isExample ? fs.readFileSync(new URL(name, EXAMPLE_FOLDER), "utf8") : undefined;
}

/** Each argument is "ADDRESS" for the model, or "FILE=ADDRESS". The order is that of `filesOf`. */
function addressesFor(snapshot: Snapshot, args: readonly string[]): string[] {
  const names = filesOf(snapshot).map(({ name }) => path.basename(name));
  const addresses: string[] = [];
  for (const argument of args) {
    const [, file, address = argument] = isWebAddress(argument)
      ? []
      : (/^(.+?)=(.+)$/.exec(argument) ?? []);
    const place = file === undefined ? 0 : names.indexOf(path.basename(file));
    if (place < 0) {
      throw new ArgumentError(`--url names ${file}, but the files are ${names.join(", ")}`);
    }
    addresses[place] = address;
  }
  return addresses;
}

function localWarning(model: string, base: string): Diagnostic {
  return {
    ...plainError("local-link", `only this machine can open a link to ${new URL(base).host}`),
    severity: "warning",
    file: model,
    fix: "put the package's dist/web folder on any static host, and give its address as --base",
  };
}

function refuse(error: unknown, model: string, fix: string | null): never {
  if (!(error instanceof SharingError)) {
    throw error;
  }
  throw error.kind === "too-large"
    ? new Refused([], [{ ...plainError("too-large-to-share", error.message), fix, file: model }])
    : new ArgumentError(error.message);
}

export async function link(model: string, options: LinkCommandOptions): Promise<Answer> {
  const { base, workspace } = options;
  if (!isWebAddress(base)) {
    throw new ArgumentError(`--base must begin with https:// or http://, but it is "${base}"`);
  }
  const { copies, notes } = await takeSnapshot(model, options);
  const remarks = notes.map((note) => ({ ...note, file: note.file ?? model }));
  const snapshot = await strippedOf(copies, exampleText);
  if (workspace !== undefined) {
    const file = await writeWorkspace(snapshot).catch((error) => refuse(error, model, null));
    await writeWhole(workspace, await bytesIn(file));
    return {
      ok: true,
      about: { files: [], diagnostics: remarks },
      json: () => ({ workspace }),
      text: () => [`Wrote ${workspace}. Drop it on the playground to open it.`],
    };
  }
  const addresses = addressesFor(snapshot, options.url ?? []);
  // What lies at an address is the user's own file.
  const originals = originalsOf(copies);
  const hosted = await mapContents(
    snapshot,
    ({ content }, place) => (addresses[place] ? originals[place] : undefined) ?? content,
  );
  const url = await atAddresses(hosted, addresses)
    .then((partial) => writeLink(partial, base, exampleText))
    .catch((error) => refuse(error, model, OTHER_WAYS));
  return {
    ok: true,
    about: {
      files: [],
      diagnostics: [...(isLocal(base) ? [localWarning(model, base)] : []), ...remarks],
    },
    json: () => ({ url }),
    text: () => [url],
  };
}
