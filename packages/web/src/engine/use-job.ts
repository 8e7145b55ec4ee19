/** Jobs that follow the typing, as state. */
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Engine } from "./engine.ts";
import type { Answer, Failure, JobName, Request } from "./protocol.ts";

/** How long work that only a link asked for may run. */
const UNASKED_MS = 10_000;

/** A refusal stays this long after a change, so that it does not flicker with each key. */
const REFUSAL_MS = 250;

/** The worker that holds the open table. */
const live = new Engine();
live.start();

export interface JobState<Value> {
  /** The newest result. It may answer an earlier request: see `current`. */
  value?: Value;
  /** Whether `value` is the whole answer to the request as it now stands. */
  current: boolean;
  busy: boolean;
  failure?: Failure;
  /** Whether the job was stopped before its end. */
  stopped: boolean;
  start(): void;
  stop(): void;
}

interface Attempt<Value> {
  key?: string;
  subject?: unknown;
  value?: Value;
  status: "idle" | "busy" | "done" | "stopped";
  failure?: Failure;
}

const fileNumbers = new WeakMap<Blob, number>();
let filesSeen = 0;

/** Tells files apart, even two of one name. */
export function fileNumber(file: Blob): number {
  if (!fileNumbers.has(file)) fileNumbers.set(file, ++filesSeen);
  return fileNumbers.get(file) as number;
}

/** Equal for equal requests. */
export function keyOf(request: unknown): string | undefined {
  return JSON.stringify(request, (_, value) => (value instanceof Blob ? fileNumber(value) : value));
}

export interface LiveOptions {
  /** How long an outdated job may run on: about what it costs to read the table again in a new worker. */
  patience: number;
  /** Whether the request came from a link, and not from the user. */
  restored: boolean;
}

/** Runs a job whenever its request changes. Without a request nothing runs. No result outlasts its `subject`. */
export function useLiveJob<Name extends JobName>(
  name: Name,
  request: Request<Name> | undefined,
  { patience, restored }: LiveOptions,
  subject?: unknown,
): JobState<Answer<Name>> {
  const key = keyOf(request);
  const [attempt, setAttempt] = useState<Attempt<Answer<Name>>>({ status: "idle" });
  const [insisted, setInsisted] = useState<string>();
  const status = attempt.key === key ? attempt.status : "busy";
  const busy = key !== undefined && status === "busy";
  const latest = useMemo(() => ({ patience, withdraw: (_patience: number) => {} }), []);
  latest.patience = patience;
  const update = (news: Attempt<Answer<Name>>) =>
    setAttempt((old) => ({ key, subject, value: old.subject === subject ? old.value : undefined, ...news }));

  const stop = () => {
    latest.withdraw(0);
    update({ status: "stopped" });
  };

  // A layout effect runs before the next paint, so the worker loses no frame.
  useLayoutEffect(() => {
    if (!busy || request === undefined) return;
    const timers = [
      setTimeout(() => update({ status: "busy" }), REFUSAL_MS),
      restored && insisted !== key ? setTimeout(stop, UNASKED_MS) : undefined,
    ];
    latest.withdraw = live.submit(name, request, {
      onOutcome(outcome) {
        timers.forEach(clearTimeout);
        update({ ...outcome, status: "done" });
      },
    });
    return () => {
      timers.forEach(clearTimeout);
      latest.withdraw(latest.patience);
    };
  }, [key, busy]);

  const start = () => {
    setInsisted(key);
    update({ status: "busy" });
  };
  if (key === undefined) return { current: false, busy: false, stopped: false, start, stop };
  const { value, failure }: Partial<typeof attempt> = attempt.subject === subject ? attempt : {};
  return { value, failure, current: status === "done" && !failure, busy, stopped: status === "stopped", start, stop };
}
