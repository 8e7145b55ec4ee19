/** The buttons that save a result. */
import { render } from "@ockham/compare";
import { useState } from "preact/hooks";
import { Icon } from "../controls/icon.tsx";
import type { Report } from "./result.tsx";
import { saveFile } from "./save.ts";
import { Refusal } from "./status.tsx";

const EXPORTS = [
  { format: "docx", ending: "docx", label: "Word", title: "Save the report as a Word file, with APA tables" },
  { format: "html", ending: "html", label: "Report", title: "Save the report, with its plots, as one HTML file" },
  { format: "latex", ending: "tex", label: "LaTeX", title: "Save the text and the tables as LaTeX" },
  { format: "markdown", ending: "md", label: "Markdown", title: "Save the text and the tables as Markdown" },
  { format: "csv", ending: "csv", label: "CSV", title: "Save the tables at full precision" },
] as const;

/** Without a `report` there is nothing to save yet. */
export function Exports({ name, report, onSaved }: { name: string; report?: Report; onSaved?(): void }) {
  const [problem, setProblem] = useState<string>();
  const save = async ({ format, ending }: (typeof EXPORTS)[number]) => {
    if (!report) return;
    setProblem(undefined);
    try {
      const contents = await render((format === "csv" && report.tidy) || report.document, format);
      saveFile(`${name}.${ending}`, contents as BlobPart);
      onSaved?.();
    } catch (error) {
      setProblem(`The file could not be made: ${(error as Error).message}`);
    }
  };
  return (
    <div class="exports">
      {EXPORTS.map((kind) => (
        <button
          key={kind.format}
          type="button"
          class="quiet"
          title={kind.title}
          aria-disabled={!report}
          onClick={() => save(kind)}
        >
          <Icon name="download" /> {kind.label}
        </button>
      ))}
      {problem && <Refusal failure={{ code: "cannot-write", message: problem }} />}
    </div>
  );
}
