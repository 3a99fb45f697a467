// Files that a link does not hold, but names by their address and their hash.
import { isFetchable } from "./addresses.ts";
import type { Remote } from "./document.ts";
import { LARGEST_DOWNLOAD } from "./limits.ts";
import { SharingError, sizeText } from "./refusal.ts";
import {
  filesOf,
  mapContents,
  type PartialSnapshot,
  type SharedFile,
  type Snapshot,
} from "./snapshot.ts";
import { readAtMost } from "./streams.ts";

/** A text is shared without its byte order mark, which its copy on a host may still have. */
const BYTE_ORDER_MARK_SIZE = 3;

function notFetched(message: string): SharingError {
  return new SharingError("not-fetched", message);
}

async function hashOf(content: Blob): Promise<string> {
  if (!crypto.subtle) {
    throw notFetched("A browser checks a file's hash only on a page that is served over https.");
  }
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function remotesOf(snapshot: PartialSnapshot): SharedFile<Remote>[] {
  return filesOf(snapshot).flatMap(({ name, content }) =>
    content instanceof Blob ? [] : [{ name, content }],
  );
}

export function checkDownloadSize(snapshot: PartialSnapshot): void {
  const size = remotesOf(snapshot).reduce((sum, { content }) => sum + content.size, 0);
  if (size > LARGEST_DOWNLOAD) {
    const limit = sizeText(LARGEST_DOWNLOAD);
    const message = `The files to fetch take ${sizeText(size)}, and the limit is ${limit}.`;
    throw new SharingError("too-large", message);
  }
}

async function remoteOf({ name, content }: SharedFile, url: string): Promise<Remote> {
  if (!isFetchable(url)) {
    throw notFetched(`The address of ${name} must begin with https://, and hold no password.`);
  }
  return { url: new URL(url).href, size: content.size, sha256: await hashOf(content) };
}

/** `urls` goes by the order of `filesOf`. A file that has none stays in the snapshot. */
export async function atAddresses(
  snapshot: Snapshot,
  urls: readonly (string | undefined)[],
): Promise<PartialSnapshot> {
  const result = await mapContents<Blob, Blob | Remote>(snapshot, (file, index) => {
    const url = urls[index];
    return url ? remoteOf(file, url) : file.content;
  });
  checkDownloadSize(result);
  return result;
}

async function fetchFile({ url, size, sha256 }: Remote, signal?: AbortSignal): Promise<Blob> {
  function unreachable(): never {
    signal?.throwIfAborted();
    throw notFetched(
      `${url} could not be fetched. It must be the file itself, and not a page about it, ` +
        "on a host that lets other sites read it (CORS).",
    );
  }
  const options = { credentials: "omit", referrerPolicy: "no-referrer", signal } as const;
  const response = await fetch(url, options).catch(unreachable);
  if (!response.ok || !response.body) {
    throw notFetched(`${url} could not be fetched: the host answered ${response.status}.`);
  }
  const body = await readAtMost(response.body, size + BYTE_ORDER_MARK_SIZE).catch(unreachable);
  const content = body?.slice(body.size === size + BYTE_ORDER_MARK_SIZE ? BYTE_ORDER_MARK_SIZE : 0);
  if (content?.size !== size || (await hashOf(content)) !== sha256) {
    const difference = content?.size === size ? "hash" : "size";
    throw notFetched(
      `${url} is not the file that the link was made for: its ${difference} differs.`,
    );
  }
  return content;
}

/**
 * The snapshot with each file that has an address as its host serves it: as it is shared, or else
 * as the user has it. `originals` go by the order of `filesOf` too.
 */
export function asHosted(
  snapshot: Snapshot,
  originals: readonly Blob[],
  urls: readonly (string | undefined)[],
): Promise<Snapshot> {
  return mapContents(snapshot, ({ name, content }, index) => {
    const url = urls[index];
    if (!url) {
      return content;
    }
    const fetchCopy = async (copy: Blob) => fetchFile(await remoteOf({ name, content: copy }, url));
    return fetchCopy(content).catch(() => fetchCopy(originals[index] ?? content));
  });
}

/** Only the user's word may lead here. */
export async function fetchRemotes(
  snapshot: PartialSnapshot,
  signal?: AbortSignal,
): Promise<Snapshot> {
  checkDownloadSize(snapshot);
  return mapContents(snapshot, ({ content }) =>
    content instanceof Blob ? content : fetchFile(content, signal),
  );
}
