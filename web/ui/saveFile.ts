/** "model.onnx" and "plan.json" give "model.plan.json". */
export function withEnding(name: string, ending: string): string {
  return `${name.replace(/\.\w+$/, "")}.${ending}`;
}

/** Long enough for any browser to have begun the download. */
const GRACE_MILLISECONDS = 60_000;

/** Hands a file to the browser's downloads. */
export function saveFile(name: string, content: BlobPart): void {
  const anchor = document.createElement("a");
  // With a type that says nothing, no browser adds an ending of its own to the name.
  anchor.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), GRACE_MILLISECONDS);
}
