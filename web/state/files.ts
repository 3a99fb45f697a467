import { uniqueId } from "./ids.ts";
import type { HeldFile } from "./workbench.ts";

export function heldFile(name: string, content: BlobPart): HeldFile {
  return { id: uniqueId(), name, content: new Blob([content]) };
}
