// Fetching a file whose address was pasted. Only the user's word may lead here.
import { LARGEST_DOWNLOAD } from "../../workspace/sharing/limits.ts";
import { SharingError, sizeText } from "../../workspace/sharing/refusal.ts";
import { readAtMost } from "../../workspace/sharing/streams.ts";
import { heldFile } from "../state/files.ts";
import type { Advisor } from "./advisor.ts";

export interface Transfer {
  readonly name: string;
  readonly received: number;
  /** 0 where the host does not say. */
  readonly size: number;
}

interface Fetching {
  readonly signal: AbortSignal;
  readonly onProgress: (transfer: Transfer) => void;
}

/** People copy the address of the page about a file, which on these hosts leads to the file. */
export function fileAt(address: string): URL {
  const url = new URL(address);
  const [, repository, rest] = /^(\/.+?\/.+?)\/(?:blob|raw)\/(.+)$/.exec(url.pathname) ?? [];
  url.hash = "";
  if (repository && url.host === "huggingface.co") {
    url.pathname = `${repository}/resolve/${rest}`;
  }
  return repository && url.host === "github.com"
    ? new URL(`https://raw.githubusercontent.com${repository}/${rest}`)
    : url;
}

function nameOf({ pathname, host }: URL): string {
  const name = pathname.slice(pathname.lastIndexOf("/") + 1);
  // Unlike decodeURIComponent, this takes a stray percent sign.
  return (
    new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name") || host
  );
}

async function fetchFile(url: URL, room: number, { signal, onProgress }: Fetching): Promise<File> {
  const name = nameOf(url);
  function refuse(reason: string): never {
    signal.throwIfAborted();
    throw new SharingError("not-fetched", `${name} could not be fetched: ${reason}.`);
  }
  const unreachable = () =>
    refuse(
      "its host is out of reach, or does not let other sites read it (CORS). Download it, and drop it here",
    );
  const tooLarge = () =>
    refuse(`the limit is ${sizeText(LARGEST_DOWNLOAD)} in all. Download it, and drop it here`);

  const options = { credentials: "omit", referrerPolicy: "no-referrer", signal } as const;
  const { ok, status, headers, body } = await fetch(url, options).catch(unreachable);
  if (!ok || !body) {
    refuse(`the host answered ${status}`);
  }
  if (headers.get("content-type")?.startsWith("text/html")) {
    refuse("that is a web page. Paste the address of the model's file, such as its model.onnx");
  }
  const size = Number(headers.get("content-length"));
  if (size > room) {
    tooLarge();
  }
  let received = 0;
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, controller) {
      received += chunk.length;
      onProgress({ name, received, size });
      controller.enqueue(chunk);
    },
  });
  const content = await readAtMost(body.pipeThrough(counter), room).catch(unreachable);
  return new File([content ?? tooLarge()], name);
}

/** The file, and the external data that it names, from the same folder. */
export async function fetchModel(url: URL, core: Advisor, fetching: Fetching): Promise<File[]> {
  const file = await fetchFile(url, LARGEST_DOWNLOAD, fetching);
  const held = heldFile(file.name, file);
  const { kind, isText } = await core.recognise(held);
  const files = [file];
  for (const name of kind === "model" && !isText ? await core.externalFiles(held) : []) {
    const room = LARGEST_DOWNLOAD - files.reduce((sum, { size }) => sum + size, 0);
    files.push(await fetchFile(new URL(`./${encodeURIComponent(name)}`, url), room, fetching));
  }
  return files;
}
