/** The first rows of the table, under each column's name and type. */
import type { ColumnDescription } from "@ockham/compare";
import { printable } from "@ockham/compare/internal";
import type { ComponentChildren } from "preact";
import { Scroller } from "../../controls/scroller.tsx";

interface Props {
  columns: ColumnDescription[];
  preview: string[][];
  /** Stands beside the caption. */
  children: ComponentChildren;
}

export function Preview({ columns, preview, children }: Props) {
  const alignment = (j: number) => (columns[j].type === "number" ? "number" : undefined);
  return (
    <div class="result-table preview">
      <p class="caption">
        <span>First rows{preview.length < columns.length && `, of the first ${preview.length} columns`}</span>
        {children}
      </p>
      <Scroller>
        <table aria-label="First rows">
          <thead>
            <tr>
              {preview.map((_, j) => (
                <th key={j} scope="col" class={alignment(j)}>
                  {printable(columns[j].name)} <small>{columns[j].type}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {preview[0]?.map((_, row) => (
              <tr key={row}>
                {preview.map((cells, j) => (
                  <td key={j} class={alignment(j)}>
                    {printable(cells[row]) || <i class="hint">missing</i>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </div>
  );
}
