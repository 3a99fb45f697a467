export type Medium = "link" | "workspace file";

/** Why something could not be shared, opened or fetched. The message is whole sentences. */
export class SharingError extends Error {
  readonly kind: "cut-off" | "damaged" | "newer" | "too-large" | "not-fetched";

  constructor(kind: SharingError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

export function cutOff(medium: Medium): SharingError {
  const advice =
    medium === "link"
      ? "Copy all of it, even if it runs over several lines, and paste it on this page."
      : "Ask for it again.";
  return new SharingError("cut-off", `This ${medium} is cut off. ${advice}`);
}

export function damaged(medium: Medium): SharingError {
  return new SharingError("damaged", `This ${medium} is damaged. Ask its sender for it again.`);
}

export function newer(medium: Medium, need: string): SharingError {
  const message = `This ${medium} is from a newer version of ulpscope: it needs ${need}.`;
  return new SharingError("newer", `${message} Open it with the newest version.`);
}

/** Such as "512 bytes", "3.4 KiB" or "16 MiB". */
export function sizeText(bytes: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
