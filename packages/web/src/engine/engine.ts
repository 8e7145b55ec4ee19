/** One worker and its queue. A fit cannot be interrupted, so to cancel one is to end the worker and start another. */
import { proxy, type Remote, wrap } from "comlink";
import helperScript from "../worker/helper.ts?worker&url";
import script from "../worker/main.ts?worker&url";
import type { Answer, Failure, HelperRequest, JobName, Outcome, Progress, Request, RunJob } from "./protocol.ts";
import { workerFactory } from "./spawn.ts";

const [startWorker, startHelper] = [script, helperScript].map(workerFactory);

export interface Listener<Value> {
  onOutcome(outcome: Outcome<Value>): void;
  onProgress?(progress: Progress<Value>): void;
}

/** Withdraws a job, whose listener then hears nothing more. If it is running, it has `patience` ms to end by itself. */
export type Withdraw = (patience: number) => void;

interface Job {
  name: JobName;
  request: unknown;
  listener?: Listener<unknown>;
}

export class Engine {
  private thread?: { worker: Worker; run: Remote<RunJob> };
  private readonly helpers = new Map<number, Worker>();
  private running?: Job;
  private waiting: Job[] = [];

  /** Starts the worker ahead of its first job. */
  start(): Remote<RunJob> {
    if (!this.thread) {
      const worker = this.watched(startWorker());
      worker.onmessage = ({ data: { helper }, ports }: MessageEvent<Partial<HelperRequest>>) => {
        if (helper === undefined || worker !== this.thread?.worker) return;
        if (ports.length === 0) return this.endHelper(helper);
        const started = this.watched(startHelper());
        this.helpers.set(helper, started);
        started.postMessage(null, [...ports]);
      };
      this.thread = { worker, run: wrap<RunJob>(worker) };
    }
    return this.thread.run;
  }

  /** Ends the worker, and with it its table and its pool. */
  stop(): void {
    this.thread?.worker.terminate();
    this.thread = undefined;
    for (const helper of this.helpers.keys()) this.endHelper(helper);
  }

  submit<Name extends JobName>(name: Name, request: Request<Name>, listener: Listener<Answer<Name>>): Withdraw {
    const job: Job = { name, request, listener };
    this.waiting.push(job);
    this.advance();
    return (patience) => {
      job.listener = undefined;
      this.waiting = this.waiting.filter((other) => other !== job);
      setTimeout(() => {
        if (job !== this.running) return;
        this.stop();
        this.finish(job);
      }, patience);
    };
  }

  private watched(worker: Worker): Worker {
    worker.onerror = (event) => {
      event.preventDefault();
      if ([this.thread?.worker, ...this.helpers.values()].includes(worker)) this.crash(event.message);
    };
    return worker;
  }

  private endHelper(helper: number): void {
    this.helpers.get(helper)?.terminate();
    this.helpers.delete(helper);
  }

  private advance(): void {
    const job = this.running ? undefined : this.waiting.shift();
    if (!job) return;
    this.running = job;
    const onProgress = job.listener?.onProgress && proxy((news: Progress) => job.listener?.onProgress?.(news));
    this.start()(job.name, job.request, onProgress).then(
      (outcome) => this.finish(job, outcome),
      (error: Error) => this.crash(error.message),
    );
  }

  private finish(job: Job, outcome?: Outcome<unknown>): void {
    if (job !== this.running) return;
    const { listener } = job;
    this.running = job.listener = undefined;
    if (outcome) listener?.onOutcome(outcome);
    this.advance();
  }

  private crash(reason = "its script did not load"): void {
    const failure: Failure = { code: "worker-died", message: `The work stopped: ${reason}. Try reloading the page.` };
    this.stop();
    if (this.running) this.finish(this.running, { failure });
  }
}
