// Files that a work has been waiting for, since they were too large to store or have changed.
import { baseName } from "../../workspace/media/files.ts";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { bytesIn } from "../../workspace/sharing/streams.ts";
import { absentFiles, filesOfWork, holdFile } from "../state/files.ts";
import type { Action, HeldFile, Work } from "../state/workbench.ts";
import type { Opening } from "./readFiles.ts";

const timeText = (time: number) => new Date(time).toLocaleString();

/** How the file differs from the one that the work had, or null if it does not. */
async function changeIn(file: File, { onDisk, content }: HeldFile): Promise<string | null> {
  const size = onDisk?.size ?? content.size;
  if (file.size !== size) {
    const [now, then] = [sizeText(file.size), sizeText(size)];
    return now === then ? "has another size" : `has ${now}, and had ${then}`;
  }
  if (onDisk) {
    const isSame = file.lastModified === onDisk.lastModified;
    return isSame ? null : `was modified on ${timeText(file.lastModified)}`;
  }
  const [bytes, known] = await Promise.all([bytesIn(file), bytesIn(content)]);
  return bytes.every((byte, place) => byte === known[place]) ? null : "has other content";
}

/** A model and its reference may have files of one name, so an unchanged one is looked for first. */
async function placeOf(file: File, work: Work) {
  const namesakes = [...absentFiles(work), ...filesOfWork(work)].filter(
    ({ name }) => name === baseName(file.name),
  );
  const places = await Promise.all(
    namesakes.map(async (old) => ({ old, change: await changeIn(file, old) })),
  );
  return places.find(({ change }) => change === null) ?? places[0];
}

/**
 * Null unless the work waits for one of the files. Exporters give all their models the same names,
 * so a file that differs is taken only at the user's word. `readAsNew` opens them as a new work.
 */
export async function readAgain(
  files: readonly File[],
  work: Work,
  readAsNew: () => Promise<Opening>,
): Promise<Opening | null> {
  if (!absentFiles(work).some(({ name }) => files.some((file) => baseName(file.name) === name))) {
    return null;
  }
  const replacements = new Map<number, HeldFile>();
  const changes: string[] = [];
  const complaints: string[] = [];
  for (const file of files) {
    const place = await placeOf(file, work);
    if (place && (place.old.isAbsent || place.change)) {
      replacements.set(place.old.id, { ...(await holdFile(file, files)), name: place.old.name });
    }
    if (place?.change) {
      changes.push(`${file.name} ${place.change}`);
    } else if (!place && file.name !== work.name && !file.name.includes("/")) {
      // A folder holds much that the work never took.
      complaints.push(`${file.name} was not opened: it is no part of the work that was waiting.`);
    }
  }
  const actions: Action[] = [{ type: "replaceFiles", files: replacements }];
  if (changes.length === 0) {
    return { actions, complaints };
  }
  const fresh = (await readAsNew()).actions;
  const isWhole = fresh.some(({ type }) => type === "open");
  const answers = [
    { title: "Use with this work's edits", actions },
    ...(isWhole ? [{ title: "Open as new work", actions: fresh }] : []),
  ];
  const text = `This is not what the work was made with: ${changes.join("; ")}.`;
  return { actions: [], complaints: [], question: { text, answers } };
}
