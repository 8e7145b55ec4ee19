/** Hands a file to the browser to save. */

/** Long enough for the browser to have started on it. */
const KEPT_MS = 60_000;

export function saveFile(name: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}
