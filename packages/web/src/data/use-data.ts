/** The open data: which file it is, and what the worker made of it. */
import { useEffect, useRef, useState } from "preact/hooks";
import { settingsOf, withoutTable } from "../analysis/analysis.ts";
import { EXAMPLES, type Example, exampleFile } from "../analysis/examples.ts";
import { type TableRequest, tableOptions } from "../analysis/options.ts";
import type { AnalysisState } from "../analysis/use-analysis.ts";
import type { Answer, Failure } from "../engine/protocol.ts";
import { fileNumber, type JobState, type LiveOptions, useLiveJob } from "../engine/use-job.ts";
import { fingerprintOf, isPasted, namedApart } from "./files.ts";

/** About what a new worker takes to start, and how fast it reads a file. */
const START_MS = 400;
const BYTES_A_MS = 30_000;

export interface OpenData {
  name: string;
  example?: Example;
  /** Absent until an example has loaded, or a file that an address names has been opened again. */
  file?: File;
  /** The user's other files and pasted tables, to go back to. */
  earlier: File[];
  /** Set whenever there is a file. */
  table?: TableRequest;
  /** The same, unless it is known to be refused. */
  usable?: TableRequest;
  outline: JobState<Answer<"outline">>;
  columns: string[];
  failure?: Failure;
  /** For the jobs that use this data. */
  live: LiveOptions;
  openFile(file: File): Promise<void>;
  openExample(example: Example): void;
}

export function useData(state: AnalysisState): OpenData {
  const { analysis, restored, begin, suggest } = state;
  // By example or by fingerprint. Earlier files are kept, so that the user can return to them. A File is only a handle.
  const [files, setFiles] = useState(new Map<string | Example, File>());
  const [unloaded, setUnloaded] = useState<Example>();
  const example = EXAMPLES.find(({ name }) => name === analysis.example);
  const name = example?.name ?? analysis.file;
  const file = files.get(example ?? analysis.fingerprint);
  const own = [...files].flatMap(([key, opened]) => (typeof key === "string" ? opened : []));
  const keep = (key: string | Example, opened: File) => setFiles((old) => new Map(old).set(key, opened));

  useEffect(() => {
    if (!example || file) return;
    exampleFile(example.name).then(
      (loaded) => keep(example, loaded),
      () => setUnloaded(example),
    );
  }, [example]);

  const table = file && { file, fileNumber: fileNumber(file), ...tableOptions(analysis) };
  const live = { restored, patience: START_MS + (file?.size ?? 0) / BYTES_A_MS };
  const outline = useLiveJob("outline", table, live, file);
  const lost = { code: "cannot-read", message: "The example did not load. Try reloading the page." };
  const failure = example && !file && example === unloaded ? lost : outline.failure;

  // The command picks a sheet by the columns in use, so it must be told the one that the page shows.
  const sheets = outline.current ? outline.value?.sheets : undefined;
  useEffect(() => {
    if (sheets && sheets.names.length > 1 && analysis.sheet === "") suggest({ sheet: sheets.chosen });
  }, [sheets]);

  const now = useRef(state);
  now.current = state;
  const openFile = async (opened: File) => {
    // The worker says why a file cannot be read.
    const fingerprint = await fingerprintOf(opened).catch(() => "unread");
    const named = isPasted(opened.name) ? (files.get(fingerprint) ?? namedApart(opened, own)) : opened;
    keep(fingerprint, named);
    enter(now.current, { file: named.name, fingerprint });
  };
  const openExample = (chosen: Example) =>
    begin({ ...withoutTable(analysis), ...chosen.analysis, example: chosen.name });
  return {
    ...{ name, example, file, table, outline, failure, live, openFile, openExample },
    earlier: own.filter((other) => other !== file),
    usable: failure || outline.stopped ? undefined : table,
    columns: [...(outline.value?.names ?? [])],
  };
}

/** Settings belong to a table. One that was open before gets its own back, and another gets the last one's only on request. */
function enter({ analysis, change, begin, lastOf }: AnalysisState, table: { file: string; fingerprint: string }): void {
  // An address of version 1 knows its file by name alone.
  const awaitedByName = analysis.fingerprint === "" && analysis.file === table.file && !isPasted(table.file);
  const last = lastOf(table.fingerprint);
  const settings = settingsOf(analysis);
  if (analysis.fingerprint === table.fingerprint || awaitedByName) change(table);
  else if (last) begin({ ...withoutTable(analysis), ...settingsOf(last), sheet: last.sheet, ...table });
  else if (analysis.example !== "" || Object.keys(settings).length === 0)
    begin({ ...withoutTable(analysis), ...table });
  else {
    const other = analysis.file === table.file ? `the other ${analysis.file}` : analysis.file || "the link";
    const message = `This is another table, so it starts without the models and data options of ${other}.`;
    begin({ ...withoutTable(analysis), ...table }, { message, action: "Use them here", changes: settings });
  }
}
