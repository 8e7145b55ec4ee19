/**
 * Long jobs, which the user starts. Each has a worker of its own. They belong to the page and not to a view, so only the
 * user ends one, and its result stays until the next run of its kind.
 */
import { useMemo, useState } from "preact/hooks";
import type { Analysis } from "../analysis/analysis.ts";
import { Engine, type Withdraw } from "./engine.ts";
import type { Answer, Failure, JobName, Request } from "./protocol.ts";
import { type JobState, keyOf } from "./use-job.ts";

/** How to get a result again in a terminal. */
export interface Recipe {
  command: string;
  /** The files that the command reads. */
  inputs: (File | undefined)[];
}

/** What the page says of a run: its name, where it is shown, and its command. */
export interface RunLabel extends Recipe {
  title: string;
  place: Partial<Analysis>;
}

export interface Run<Value = unknown> extends RunLabel {
  name: JobName;
  request: unknown;
  status: "busy" | "done" | "stopped";
  /** The share that is done, once that is known. */
  share?: number;
  /** While it is busy or stopped, the result so far. */
  value?: Value;
  failure?: Failure;
  /** Whether the user has saved it as it now is. */
  saved?: boolean;
}

export interface Runs {
  all: Partial<Record<JobName, Run>>;
  /** `earlier` is a stopped run's result so far, from which the job goes on. */
  start(name: JobName, request: unknown, label: RunLabel, earlier?: unknown): void;
  stop(name: JobName): void;
  markSaved(name: JobName): void;
}

export function useRuns(): Runs {
  const [all, setAll] = useState<Runs["all"]>({});
  const withdrawals = useMemo(() => new Map<JobName, Withdraw>(), []);
  const update = (name: JobName, news: Partial<Run>) =>
    setAll((old) => ({ ...old, [name]: { ...old[name], saved: false, ...news } }));

  const start: Runs["start"] = (name, request, label, earlier) => {
    withdrawals.get(name)?.(0);
    setAll((old) => ({ ...old, [name]: { ...label, name, request, status: "busy", value: earlier } }));
    const engine = new Engine();
    const withdraw = engine.submit(name, (earlier ? { ...(request as object), earlier } : request) as never, {
      onProgress: ({ done, total, partial }) =>
        update(name, { share: total > 0 ? done / total : undefined, ...(partial !== undefined && { value: partial }) }),
      onOutcome(outcome) {
        engine.stop();
        update(name, { ...outcome, status: outcome.failure ? "stopped" : "done" });
      },
    });
    withdrawals.set(name, withdraw);
  };
  const stop = (name: JobName) => {
    withdrawals.get(name)?.(0);
    if (all[name]?.status === "busy") update(name, { status: "stopped" });
  };
  return { all, start, stop, markSaved: (name) => update(name, { saved: true }) };
}

/** Whether closing the page would lose the work of a run. */
export function isAtStake({ status, value, saved }: Run): boolean {
  return status === "busy" || (value !== undefined && !saved);
}

export interface LongJob<Value> extends JobState<Value> {
  /** The last run. It may be for an earlier request, and then has a command of its own. */
  run?: Run<Value>;
  /** Whether that run is for the request as it now stands. */
  matches: boolean;
  markSaved(): void;
}

/** One kind of run, as a view sees it. */
export function longJob<Name extends JobName>(
  runs: Runs,
  name: Name,
  request: Request<Name> | undefined,
  label: RunLabel,
): LongJob<Answer<Name>> {
  const run = runs.all[name] as Run<Answer<Name>> | undefined;
  const matches = run !== undefined && keyOf(run.request) === keyOf(request);
  return {
    run,
    matches,
    value: run?.value,
    failure: matches ? run.failure : undefined,
    current: matches && run.status === "done",
    busy: run?.status === "busy",
    stopped: run?.status === "stopped" && !run.failure,
    start: () => request !== undefined && runs.start(name, request, label),
    stop: () => runs.stop(name),
    markSaved: () => runs.markSaved(name),
  };
}
