/** A document's table. A long one shows its first rows until more are asked for. */
import type { TableBlock } from "@ockham/compare";
import { formatCells, printable } from "@ockham/compare/internal";
import { useId, useMemo, useState } from "preact/hooks";
import { Scroller } from "../controls/scroller.tsx";
import { Styled } from "./text.tsx";

const ROWS_AT_A_TIME = 60;

export function ResultTable({ block }: { block: TableBlock }) {
  const id = useId();
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const rows = useMemo(() => formatCells(block), [block]);
  const alignment = block.columns.map(({ format }) => (format ? "number" : undefined));
  return (
    <div class="result-table">
      <p class="caption" id={id}>
        {printable(block.caption)}
      </p>
      <Scroller>
        <table aria-labelledby={id}>
          <thead>
            <tr>
              {block.columns.map(({ label }, j) =>
                label === "" ? (
                  <td key={j} />
                ) : (
                  <th key={j} scope="col" class={alignment[j]}>
                    <Styled text={label} />
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((cells, i) => (
              <tr key={i}>
                {cells.map((cell, j) => (
                  <td key={j} class={alignment[j]}>
                    <Styled text={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + 4 * ROWS_AT_A_TIME)}>
          Show more of the {rows.length.toLocaleString("en")} rows
        </button>
      )}
      {block.footnote && (
        <p class="footnote">
          <Styled advice text={block.footnote} />
        </p>
      )}
    </div>
  );
}
