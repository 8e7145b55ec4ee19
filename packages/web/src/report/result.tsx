/** The panel in which every view shows its result, with its state, its exports and its command. */
import type { Document } from "@ockham/compare";
import { printable } from "@ockham/compare/internal";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { CopyButton } from "../controls/copy-button.tsx";
import type { JobState } from "../engine/use-job.ts";
import type { LongJob, Recipe } from "../engine/use-runs.ts";
import { Blocks } from "./blocks.tsx";
import { Exports } from "./exports.tsx";
import { InputLinks } from "./save-link.tsx";
import { Refusal, RunStatus, Status } from "./status.tsx";

/** `tidy`, where a result has it, is what goes into a CSV file. */
export interface Report {
  document: Document;
  tidy?: Document;
}

interface Props {
  /** The start of the names of saved files. */
  name: string;
  job: JobState<Report> | LongJob<Report>;
  recipe: Recipe;
  /** What stands here while there is no result. */
  empty?: ComponentChildren;
  /** Whether the verdict stands above the evidence. */
  answerFirst?: boolean;
  /** Goes above the result. */
  notice?: ComponentChildren;
  /** Goes above the document's blocks. */
  children?: ComponentChildren;
}

export function Result({ name, job, recipe, empty, answerFirst, notice, children }: Props) {
  const report = job.value?.document;
  const blocks = useMemo(() => report && <Blocks blocks={report.blocks} answerFirst={answerFirst} />, [report]);
  // A long job's result keeps its worth, and its own command, when the controls move on.
  const long = "matches" in job ? job : undefined;
  const { command, inputs } = long?.run ?? recipe;
  const faded = !long && !job.current;
  return (
    <section class="result" aria-label="Result" aria-busy={job.busy}>
      {job.failure && <Refusal failure={job.failure} />}
      {long ? <RunStatus job={long} /> : <Status job={job} outdated={report !== undefined && faded} />}
      {notice}
      {!report && !job.failure && (long || !job.busy) && <div class="empty">{job.busy ? "Working…" : empty}</div>}
      {job.value && report && (
        <div class={faded ? "document outdated" : "document"} inert={faded && !job.busy}>
          <header>
            <h2>{printable(report.title)}</h2>
            <Exports name={name} report={faded || job.busy ? undefined : job.value} onSaved={long?.markSaved} />
          </header>
          {children}
          {blocks}
          <footer class="command">
            <p class="caption">
              <span>The same result from a terminal</span>
              <CopyButton text={() => command} label="Copy command" />
            </p>
            <pre>{command}</pre>
            <InputLinks files={inputs.filter((file) => file !== undefined)} />
          </footer>
        </div>
      )}
    </section>
  );
}
