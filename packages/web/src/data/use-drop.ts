/** Takes files that are dropped anywhere on the page, and tables that are pasted anywhere. */
import { useEffect, useRef, useState } from "preact/hooks";
import { looksLikeCells, pastedFile } from "./files.ts";

/** Says whether files are being dragged over the page. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const handler = useRef(onFiles);
  handler.current = onFiles;

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let depth = 0;
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragover") return;
      depth = event.type === "drop" ? 0 : depth + (event.type === "dragenter" ? 1 : -1);
      setDragging(depth > 0);
      if (event.type === "drop" && event.dataTransfer.files.length > 0) handler.current([...event.dataTransfer.files]);
    };
    const onPaste = (event: ClipboardEvent) => {
      const { target, clipboardData } = event;
      const text = clipboardData?.getData("text/plain") ?? "";
      const inBox = target instanceof Element && target.matches("input[type=text], textarea");
      if (inBox && !looksLikeCells(text)) return;
      // A spreadsheet offers a picture of the cells too, so the text comes first.
      const cells = pastedFile(text);
      const files = cells ? [cells] : [...(clipboardData?.files ?? [])];
      if (files.length === 0) return;
      event.preventDefault();
      handler.current(files);
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal });
    addEventListener("paste", onPaste, { signal });
    return () => listening.abort();
  }, []);
  return dragging;
}
