// The files of a folder, each with its path as its name. None is read or copied.
import { renamed } from "../state/files.ts";

/** An empty file stands for a folder with none, so that the page can say so. */
function orEmptyFolder(files: File[], name: string): File[] {
  return files.length > 0 ? files : [new File([], `${name}/`)];
}

export function withPaths(files: FileList | null): File[] {
  const named = [...(files ?? [])].map((file) => renamed(file, file.webkitRelativePath));
  return orEmptyFolder(named, "that you chose");
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  // Such as .git, which may hold thousands.
  if (entry.name.startsWith(".")) {
    return [];
  }
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [renamed(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
  const children: FileSystemEntry[] = [];
  for (let some = await next(); some.length > 0; some = await next()) {
    children.push(...some);
  }
  return (await Promise.all(children.map(filesUnder))).flat();
}

/** To be called during the drop, after which a browser tells nothing more. */
export async function filesIn(transfer: DataTransfer): Promise<File[]> {
  const dropped = [...transfer.items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) {
      return file ? [file] : [];
    }
    return orEmptyFolder(await filesUnder(entry), entry.name);
  });
  return (await Promise.all(dropped)).flat();
}
