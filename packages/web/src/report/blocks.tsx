/** The blocks of a document. */
import type { Block } from "@ockham/compare";
import { printable, styledRuns } from "@ockham/compare/internal";
import { ResultPlot } from "./plot.tsx";
import { ResultTable } from "./table.tsx";
import { Styled } from "./text.tsx";

function ResultBlock({ block, verdict }: { block: Block; verdict?: boolean }) {
  switch (block.kind) {
    case "heading":
      return <h3>{printable(block.text)}</h3>;
    case "paragraph":
    case "note":
      return (
        <p class={verdict ? "verdict" : block.kind}>
          <Styled advice text={block.text} />
        </p>
      );
    case "table":
      return <ResultTable block={block} />;
    case "plot":
      return <ResultPlot block={block} />;
  }
}

const isVerdict = (block: Block) =>
  block.kind === "paragraph" && styledRuns(block.text).some(({ style }) => style === "bold");

/** The paragraph that the document stresses, the notes that qualify it and the first plot, and then the rest. */
function withAnswerFirst(blocks: Block[]): Block[] {
  const verdict = blocks.findIndex(isVerdict);
  if (verdict < 0) return blocks;
  const end = blocks.findIndex(({ kind }, i) => i > verdict && kind === "heading");
  const notes = blocks.filter(({ kind }, i) => kind === "note" && (i < end || end < 0));
  const plot = blocks.filter(({ kind }) => kind === "plot").slice(0, 1);
  const all = [...new Set([blocks[verdict], ...notes, ...plot, ...blocks])];
  return all.filter(({ kind }, i) => kind !== "heading" || (all[i + 1] && all[i + 1].kind !== "heading"));
}

export function Blocks({ blocks, answerFirst }: { blocks: Block[]; answerFirst?: boolean }) {
  // A plot keeps its element when a note comes or goes above it, and so does not blink.
  return (
    <>
      {(answerFirst ? withAnswerFirst(blocks) : blocks).map((block, i) => (
        <ResultBlock
          key={block.kind === "plot" ? block.id : i}
          block={block}
          verdict={i === 0 && answerFirst && isVerdict(block)}
        />
      ))}
    </>
  );
}
