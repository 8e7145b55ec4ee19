/** What passes between the page and its worker. Tables never do. */
import type { jobs } from "../worker/jobs.ts";

export type JobName = keyof typeof jobs;
export type Request<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type Answer<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;

/** A refusal as plain data, since an error loses its class on the way. */
export interface Failure {
  code: string;
  message: string;
  /** The place, among the request's formulas, of the one at fault. */
  formula?: number;
  /** The library's option at fault. Its control shows the refusal. */
  option?: string;
  /** A study's field at fault, and what is wrong with it, without its name or its line. */
  field?: { path: string[]; reason: string };
}

export type Outcome<Value> = { value: Value; failure?: undefined } | { value?: undefined; failure: Failure };

/** How far a long job has come. */
export interface Progress<Value = unknown> {
  done: number;
  total: number;
  /** The result so far, where there is one. */
  partial?: Value;
}

/** The page answers when it has taken the news in, so a job need not send more than the page can show. */
export type OnProgress<Value = never> = (progress: Progress<Value>) => unknown;

/** With a port, it asks the page to start a worker that answers there. Without, it asks to end that worker. */
export interface HelperRequest {
  helper: number;
}

export type RunJob = (name: JobName, request: unknown, onProgress?: OnProgress<unknown>) => Promise<Outcome<unknown>>;
