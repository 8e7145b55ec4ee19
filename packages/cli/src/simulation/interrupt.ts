/** Turns Ctrl-C, and a scheduler's request to stop, into an orderly end. */
import { constants } from "node:os";
import { STOP_SIGNALS } from "../signals.ts";

/** Runs `work` until it ends or is interrupted. In that case `farewell` is printed, and the status is the signal's. */
export async function untilInterrupted(farewell: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals) => controller.abort(signal);
  // A signal comes twice where it is sent to the launcher as well.
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted || error !== controller.signal.reason) throw error;
    process.stderr.write(`${farewell}\n`);
    process.exitCode = 128 + constants.signals[error as NodeJS.Signals];
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
