/** A document's text, with its italics, bold and code. */
import type { Text } from "@ockham/compare";
import { printable, styledRuns } from "@ockham/compare/internal";
import { inPageWords } from "../analysis/labels.ts";

const TAGS = { italic: "i", bold: "b", code: "code" } as const;

/** `advice` may name the command's flags, for which the page has controls. */
export function Styled({ text, advice }: { text: Text; advice?: boolean }) {
  return (
    <>
      {styledRuns(text).map(({ style, text: run }) => {
        if (style === "plain") return printable(advice ? inPageWords(run) : run);
        const Tag = TAGS[style];
        return <Tag key={undefined}>{printable(run)}</Tag>;
      })}
    </>
  );
}
