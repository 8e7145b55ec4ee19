/** Parts that many documents share. */
import type { Note } from "../notes.ts";
import type { Block, Document, PlotBlock, TableColumn, Text } from "./document.ts";
import { plainText } from "./format.ts";

/** The blocks for a format that has no pictures. A heading that had only plots under it goes too. */
export function blocksWithoutPlots({ blocks }: Document): Exclude<Block, PlotBlock>[] {
  const kept = blocks.filter((block) => block.kind !== "plot");
  return kept.filter((block, i) => block.kind !== "heading" || (kept[i + 1] && kept[i + 1].kind !== "heading"));
}

/** A document for a paper: without the hints about flags, or the blocks that held nothing else. */
export function withoutHints({ title, blocks }: Document): Document {
  const unhinted = (text: Text): Text | undefined => {
    if (typeof text === "string") return text;
    const spans = text.filter((span) => typeof span === "string" || !("hint" in span));
    return plainText(spans).trim() === "" ? undefined : spans;
  };
  const kept = blocks.flatMap((block): Block[] => {
    if (block.kind === "table") return [{ ...block, footnote: block.footnote && unhinted(block.footnote) }];
    if (block.kind !== "paragraph" && block.kind !== "note") return [block];
    const text = unhinted(block.text);
    return text === undefined ? [] : [{ ...block, text }];
  });
  return { title, blocks: kept };
}

/** A note's message is one string in JSON, so its hints are found here: the later sentences that name a flag. */
function withHints(message: string): Text {
  const sentences = message.split(/(?<=\.)(?= [A-Z])/);
  const spans = sentences.map((text, place) => (place > 0 && / --[a-z]/.test(text) ? { hint: text } : text));
  return spans.every((span) => typeof span === "string") ? message : spans;
}

/** A result's notes as blocks. */
export function noteBlocks(notes: readonly Note[]): Block[] {
  return notes.map(({ message }) => ({ kind: "note", text: withHints(message) }));
}

export const estimateColumn = (label: TableColumn["label"]): TableColumn => ({ label, format: "estimate" });
